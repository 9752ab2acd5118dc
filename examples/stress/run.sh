#!/usr/bin/env bash
# Usage: run.sh SOLUTION [ROUNDS]. Stops at the first wrong answer, and leaves its test in failed.txt.
set -euo pipefail
trap 'exit 130' INT
here=$(dirname "$0") solution=$1 rounds=${2:-100} grundy=${GRUNDY:-grundy}

for seed in $(seq "$rounds"); do
  test=$("$grundy" run "$here/generate.game" <<<"$seed")
  status=0
  { echo "$test" && "$solution" <<<"$test"; } | "$grundy" run "$here/judge.game" >/dev/null || status=$?
  if [ "$status" -eq 130 ]; then
    exit 130 # Ctrl-C says nothing about the seed.
  elif [ "$status" -ne 0 ]; then
    echo "$test" >failed.txt
    echo "seed $seed fails; its test is in failed.txt" >&2
    exit 1
  fi
done
echo "$rounds tests passed"
