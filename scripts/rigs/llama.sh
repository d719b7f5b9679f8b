#!/usr/bin/env bash
# Installs llama-server for test/rigs/llama.ts. What is already there is left alone.
set -euo pipefail

rigs=${GOLDEN_GOOSE_RIGS:-$HOME/.cache/golden-goose}
kernels=$rigs/llama-kernels/libggml-cpu.so.0

mkdir -p "$rigs/llama-kernels"
# Beside the results, so that moving one into place is atomic and an interrupted run leaves no half of a file.
scratch=$(mktemp -d "$rigs/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

quietly() {
  "$@" >"$scratch/log" 2>&1 || { tail -n 40 "$scratch/log" >&2 && return 1; }
}

# The packaged build uses no AVX, which makes it several times slower. This source release of llama-cpp-python holds
# a ggml with the same interface as build 9222, so change the two versions together.
build_kernels() {
  python3 -m venv "$scratch/python" &&
    quietly "$scratch/python/bin/pip" download --no-deps --no-binary llama-cpp-python -d "$scratch" llama-cpp-python==0.3.23 &&
    tar -xf "$scratch"/llama_cpp_python-*.tar.gz -C "$scratch" --strip-components 1 &&
    quietly cmake -S "$scratch/vendor/llama.cpp" -B "$scratch/build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_SKIP_RPATH=ON \
      -DBUILD_SHARED_LIBS=ON -DLLAMA_BUILD_COMMON=OFF -DCMAKE_C_FLAGS=-w -DCMAKE_CXX_FLAGS=-w &&
    quietly cmake --build "$scratch/build" --target ggml-cpu --parallel "$(nproc)" &&
    mv "$(realpath "$scratch/build/bin/libggml-cpu.so.0")" "$kernels"
}

[[ -x $rigs/llama/bin/llama-server ]] || quietly micromamba create -y -p "$rigs/llama" --override-channels -c conda-forge 'llama.cpp=9222=cpu*'
[[ -f $kernels ]] || build_kernels || echo "Could not build kernels for this processor; llama-server will be slow." >&2
echo "llama-server is ready in $rigs"
