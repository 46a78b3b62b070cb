# shellcheck shell=bash
# What the scripts of setup/ and .ci/ share. It must run on macOS's bash 3.2.
set -euo pipefail
unset CDPATH

# Every command runs these scripts several times, so this starts no program.
# shellcheck disable=SC2034 # For the scripts that source this one.
root=$(cd -P "${BASH_SOURCE[0]%/*}/.." && pwd)
# shellcheck disable=SC2034
case $OSTYPE in darwin*) system=Darwin ;; *) system=Linux ;; esac
cache=${BRIDGEFUZZ_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bridgefuzz}
case $cache in /*) ;; *) cache=$PWD/$cache ;; esac

# Prints one line for each argument, and exits with the code for "could not do its job".
fail() {
  printf 'bridgefuzz: %s\n' "$@" >&2
  exit 3
}

# Holds a lock on the file $1 until this script and its children have ended, however they end.
# Perl takes it because macOS has no flock(1).
lock() {
  mkdir -p "$(dirname "$1")" || fail "cannot make $(dirname "$1")"
  exec 9>"$1"
  perl -e 'open(my $file, ">&=", 9) or die $!;
           exit if flock($file, 6);
           print STDERR "bridgefuzz: waiting for another $ARGV[0] to finish\n";
           flock($file, 2) or die $!' "$2"
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}
