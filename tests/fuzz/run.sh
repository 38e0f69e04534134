#!/usr/bin/env bash
# usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
# Fuzzes each parser under ASan and UBSan. It needs clang-19 and libclang-rt-19-dev.
# An input that fails is left in build/fuzz. Once it passes, add it to tests/fuzz/corpus/TARGET,
# with the ending .bad if it is rightly refused.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-60}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then
  for folder in tests/fuzz/corpus/*; do targets+=("${folder##*/}"); done
fi

cmake -S . -B build/fuzz -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19 \
  -DBINET_TESTS=ON -DBINET_SANITIZE=ON -DBINET_CUDA=OFF -DBINET_FUZZ=ON \
  -DCMAKE_CXX_FLAGS_RELEASE='-O1 -g1 -Wno-deprecated-declarations' >/dev/null
cmake --build build/fuzz --target binet-fuzz

status=0
for target in "${targets[@]}"; do
  mkdir -p "build/fuzz/corpus/$target"
  log=build/fuzz/$target.log
  if BINET_FUZZ_TARGET=$target build/fuzz/binet-fuzz -max_total_time="$seconds" -max_len=2048 \
    -timeout=10 -artifact_prefix="build/fuzz/$target-" \
    "build/fuzz/corpus/$target" "tests/fuzz/corpus/$target" 2>"$log"; then
    echo "$target: $(tail -n 1 "$log")"
  else
    echo "$target: FAILED; see $log"
    status=1
  fi
done
exit $status
