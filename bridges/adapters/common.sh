# shellcheck shell=bash
# What the adapters' `build` scripts share. Each is run as: build VERSION|FOLDER asan|none [--check]
#
# It builds its bridge, unmodified, in the cache, unless it is there already. With --check, it fails
# instead. It prints the program that runs the bridge, and then a line NAME=VALUE for each variable
# that this needs. It exits with 2 if there is no such version, or the folder is not the bridge's.
# shellcheck source=setup/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../setup/common.sh"

usage="usage: build VERSION|FOLDER asan|none [--check]"
source=${1:?$usage} sanitizer=${2:?$usage} check=${3:-}
name=$(basename "$(cd -P "$(dirname "$0")" && pwd)")
toolchain=$("$root/setup/install" toolchain)
counters=$root/bridges/external/edge_counters.c
# A published version and its dependencies are installed as they were on this day.
pinned_on=2026-08-01

# Prints one line for each argument, and exits with the code for bad input.
refuse() {
  printf 'bridgefuzz: %s\n' "$@" >&2
  exit 2
}

# environment NAME: prints the prefix of one environment of setup/packages.txt.
environment() { "$root/setup/install" "$1" ${check:+"$check"}; }

# read_source PART...: takes the files and folders that make up the package, and sets `version`.
# What matches the pattern `left_out`, if that is set, is no part of it.
read_source() {
  parts=("$@") version=$source contents=$source
  [ -d "$source" ] || return 0
  local part
  for part in "$@"; do
    [ -e "$source/$part" ] || refuse "$source is not $name's source: it has no $part"
  done
  version=$(sed -n 's/^[[:space:]]*"version"[^"]*"\([^"]*\)".*/\1/p' "$source/package.json")
  contents=$(cd "$source" && source_files | tr '\n' '\0' | xargs -0 cksum)
}

source_files() { find -L "${parts[@]}" -type f ! -path "${left_out:-}" | sort; }

# choose_folder TEXT: sets `folder`, which is another whenever the source, the scripts or the text is.
choose_folder() {
  folder=$cache/$name-$(cat "$0" "${BASH_SOURCE[0]}" "$counters" - \
    <<<"$contents $sanitizer $toolchain $1" | cksum | cut -d ' ' -f 1)
}

# install_package NPM-NAME [FLAG]...: puts the package into $folder/node_modules, and runs none of
# its scripts.
install_package() {
  local package=$folder/node_modules/$1 wanted=$1@$version
  shift
  local npm=(npm install --ignore-scripts --omit=dev --no-audit --no-fund --no-package-lock "$@")
  if [ -d "$source" ]; then
    mkdir -p "$package"
    (cd "$source" && source_files | tar -c -f - -T -) | tar -x -C "$package" -f -
    (cd "$package" && "${npm[@]}")
  else
    "${npm[@]}" --prefix "$folder" --before "$pinned_on" "$wanted"
  fi
}

# Sets `compile_flags` and `link_flags`, which give the sanitizer and the edge counters.
# shellcheck disable=SC2034 # For the scripts that source this one.
choose_flags() {
  compile_flags=(-O1 -gline-tables-only -fno-omit-frame-pointer -fno-optimize-sibling-calls -w)
  link_flags=()
  if [ "$sanitizer" = asan ]; then
    "$toolchain/bin/clang" -c -fPIC "$counters" -o "$folder/counters.o"
    compile_flags+=(-fsanitize=address "-fsanitize-coverage=inline-8bit-counters,pc-table")
    link_flags+=("$folder/counters.o")
  fi
  if [ "$(uname -s)" = Linux ]; then link_flags+=(-fuse-ld=lld); fi
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$folder CCACHE_NOHASHDIR=1
}

# Fills $folder, by the script's own functions `install` and `compile`, unless that has been done.
build_once() {
  [ ! -e "$folder/.complete" ] || return 0
  [ -z "$check" ] || fail "$name $source has not been built"
  lock "$folder.lock" build
  [ ! -e "$folder/.complete" ] || return 0
  echo "building $name $version ($sanitizer), which may take a minute or two" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  # As a condition, a function would go on after a command of it had failed. As a job it does not.
  install >"$folder.log" 2>&1 &
  if ! wait $!; then
    if grep -q ETARGET "$folder.log"; then
      refuse "npm had no $name $version on $pinned_on; give the folder of a later one"
    fi
    fail "could not install $name $version:" "$(tail -n 20 "$folder.log")"
  fi
  compile >>"$folder.log" 2>&1 &
  wait $! || fail "could not build $name $version (the whole log is $folder.log):" \
    "$(grep -m 20 -i error "$folder.log")"
  touch "$folder/.complete"
}

# Prints the variable that loads ASan's runtime ahead of a program that is not instrumented.
preload_asan() {
  if [ "$(uname -s)" = Darwin ]; then
    echo "DYLD_INSERT_LIBRARIES=$("$toolchain/bin/clang" -print-file-name=libclang_rt.asan_osx_dynamic.dylib)"
  else
    echo "LD_PRELOAD=$("$toolchain/bin/clang" -print-file-name="libclang_rt.asan-$(uname -m).so")"
  fi
}
