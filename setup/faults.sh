# shellcheck shell=bash disable=SC2154 # $root, $system, $cmake and $ninja come from setup/build.
# Plants faults cheaply. A finished build folder is copied, and the objects that depend on a patched
# file are deleted from the copy. Ninja then makes them again with the same commands, while clang is
# told to read the patched files in place of the checkout's.

refuse_patch() {
  printf 'bridgefuzz: %s\n' "$@" >&2
  exit 2
}

# The folders whose files a fault may change.
patchable=(base bridges fuzzers host runtime sanitizers stress)

# with_git_headers PATCH: prints a unified diff with the headers that `git diff` would give it.
# Tools put any prefix before a path, so a name stands for its longest end that is a path in the
# working directory. `diff -u` may name a copy on either side: if both exist, the shorter is meant.
with_git_headers() {
  perl -e '
    sub ends {
      my @parts = split m{/}, shift =~ s/\t.*//r =~ s/^"|"$//gr;
      grep { m{^\w[^/]*/} && !m{\.\./} } map { join "/", @parts[$_ .. $#parts] } 0 .. $#parts;
    }
    sub header {
      my ($old, $new) = @_;
      my ($made, $deleted) = map { scalar m{^/dev/null\b} } $old, $new;
      my ($file) = sort { length $a <=> length $b }
        map { (grep { $made ? -d s{/.*}{}r : -f } ends($_))[0] // () } $old, $new;
      $file or die "it changes ", ($deleted ? $old : $new) =~ s/\t.*//r,
        ", which is no file in these folders of bridgefuzz: @ARGV\n";
      sprintf "--- %s\n+++ %s\n", $made ? "/dev/null" : "a/$file", $deleted ? "/dev/null" : "b/$file";
    }
    local $/;
    $_ = <STDIN> =~ tr/\r//dr;
    s/^(?:diff --git .*\n(?:(?:index|\w+ mode|\w+ file mode) .*\n)*)?--- (.*)\n\+\+\+ (.*)\n(?=@@ )/header("$1", "$2")/gme
      or die "it is no unified diff; make one with `git diff` or `diff -u`, without colours\n";
    print' "${patchable[@]}" <"$1"
}

# apply_patch PATCH: to the sources in the working directory. Adds its files to ./numbers.
apply_patch() {
  local diff problem
  # Inside a repository, git would skip every path that is outside the current folder.
  export GIT_DIR=none LC_ALL=C
  # The dot keeps the shell from dropping an empty last line of context.
  diff=$(with_git_headers "$1" 2>&1 && echo .) || refuse_patch "$1 does not apply: $diff"
  printf %s "${diff%.}" >current.patch || fail "cannot write to $PWD"
  if problem=$(git apply --check --verbose current.patch 2>&1); then
    git apply --numstat --apply --whitespace=nowarn current.patch >>numbers || fail "could not apply $1"
  elif git apply --check --reverse current.patch 2>/dev/null; then
    refuse_patch "$1 does not apply: the sources have its change already, or it is reversed"
  else
    refuse_patch "$1 does not apply:" "$(grep -vE '^(Checking patch|Hunk .* succeeded) ' <<<"$problem")"
  fi
}

# apply_patches FOLDER PATCH...: makes a patched copy of the sources, and lists in FOLDER/changed
# the files that differ.
apply_patches() {
  local patched=$1 patch
  shift
  rm -rf "$patched"
  mkdir -p "$patched"
  (cd "$root" && cp -R "${patchable[@]}" "$patched")
  for patch in "$@"; do
    case $patch in /*) ;; *) patch=$PWD/$patch ;; esac
    (cd "$patched" && apply_patch "$patch") || exit
  done
  cut -f 3 "$patched/numbers" | sort -u >"$patched/changed"
  if grep -qE '(CMakeLists\.txt|\.cmake)$' "$patched/changed"; then
    refuse_patch "a fault may change sources, but no build file"
  fi
}

# overlay SEEN ACTUAL: one entry of clang's overlay file.
overlay() {
  local quote="'"
  echo "  - {type: file, name: '${1//$quote/$quote$quote}', external-contents: '${2//$quote/$quote$quote}'}"
}

# plant_patches PATCHED BUILD COPY PATCH...: readies COPY, and this shell, for Ninja.
plant_patches() {
  local patched=$1 build=$2 copy=$3 stamp file stale
  shift 3
  # ccache sees only the checkout's files, so each set of patches has a cache of its own.
  CCACHE_NAMESPACE=fault-$(cat "$@" | cksum | tr ' ' -)
  # A patch may leave a variable unused, hence -w. The last edit makes each compilation use
  # the copy's precompiled header.
  CCC_OVERRIDE_OPTIONS="# +-ivfsoverlay +overlay.yaml +-Qunused-arguments +-w"
  CCC_OVERRIDE_OPTIONS+=" s/^.*${build##*/}.(.*\\.pch)\$/\\1/"
  export CCACHE_NAMESPACE CCC_OVERRIDE_OPTIONS
  stamp="$root $(cat "$@" "$build/.ninja_log" | cksum)"
  [ "$(cat "$copy/.planted" 2>/dev/null)" != "$stamp" ] || return 0

  rm -rf "$copy"
  if [ "$system" = Darwin ]; then
    cp -pR "$build" "$copy"
  else
    # The compiler and the linker replace their files. Only Ninja's two logs are written in place.
    cp -al "$build" "$copy"
    cp -p --remove-destination "$build"/.ninja_{log,deps} "$copy"
  fi
  {
    printf 'version: 0\nuse-external-names: false\nroots:\n'
    while read -r file; do
      overlay "$root/$file" "$patched/$file"
      [ -e "$build/embedded/$file.inc" ] || continue
      "$cmake" "-DINPUT=$patched/$file" "-DOUTPUT=$patched/$file.inc" -P "$root/cmake/embed.cmake"
      overlay "$build/embedded/$file.inc" "$patched/$file.inc"
    done <"$patched/changed"
  } >"$copy/overlay.yaml"

  stale=$("$ninja" -C "$build" -t deps | awk '
    NR == FNR { changed["/" $0]; changed["/" $0 ".inc"]; next }
    /^[^ ]/ { object = $1; sub(/:$/, "", object); next }
    { path = "/" substr($0, 5)
      for (end in changed) if (substr(path, length(path) - length(end) + 1) == end) print object }
  ' "$patched/changed" -)
  [ -n "$stale" ] || refuse_patch "the fault changes no file that this build compiles"
  while read -r file; do rm -f "$copy/$file"; done <<<"$stale"
  echo "$stamp" >"$copy/.planted"
}
