# shellcheck shell=bash disable=SC2154 # $root, $cmake and $ninja come from setup/build.
# Plants faults cheaply. A finished build folder is copied, and the objects that depend on a patched
# file are deleted from the copy. Ninja then makes them again with the same commands, while clang is
# told to read the patched files in place of the checkout's.

refuse_patch() {
  printf 'bridgefuzz: %s\n' "$@" >&2
  exit 2
}

# apply_patches FOLDER PATCH...: makes a patched copy of the sources, and lists in FOLDER/changed
# the files that differ.
apply_patches() {
  local patched=$1 patch problem
  shift
  rm -rf "$patched"
  mkdir -p "$patched"
  cp -R "$root"/{base,bridges,fuzzers,host,runtime,sanitizers,stress} "$patched"
  for patch in "$@"; do
    # Inside a repository, git would skip every path that is outside the current folder.
    problem=$(tr -d '\r' <"$patch" | (cd "$patched" && GIT_DIR=none git apply --numstat --apply 2>&1 >>numbers)) ||
      refuse_patch "$patch does not apply:" "$problem"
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
  cp -pR "$build" "$copy"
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
