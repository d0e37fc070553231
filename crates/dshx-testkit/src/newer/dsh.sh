#!/bin/sh
# Starts the real DSH with the simulation's patch first among its patches.
here=$(dirname "$0")
real=$here/../real-dsh
if [ "$1" = --version ] && [ -f "$here/../version" ]; then
  exec cat "$here/../version"
fi
if [ "$1" != --profile ]; then
  exec "$real" "$@"
fi
profile=$2
shift 2
patch=$here/../any.yml
if [ "$profile" = sdk ]; then
  patch=$here/../sdk.yml
fi
exec "$real" --profile "$profile" --patch "$patch" "$@"
