# shellcheck shell=bash
# What the tests need beside Rust. It is fetched into the project where that is possible, and named where it is not.

need() {
  command -v "$1" >/dev/null && return
  echo "This needs \`$1\` on PATH. To get it: $2" >&2
  exit 2
}

fetch_tools() {
  local tools="$PWD/target/tools"
  PATH="$PATH:$tools/bin"

  need cargo "install Rust with rustup"
  need npm "install Node.js 20 or later"
  need chromium "apt-get install chromium"
  need psql "apt-get install postgresql"
  if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
    rustup target add wasm32-unknown-unknown
  fi
  if ! command -v opa >/dev/null || ! command -v regal >/dev/null; then
    need micromamba "install micromamba, or put Open Policy Agent 1.x (opa) and Regal (regal) on PATH yourself"
    micromamba create --yes --quiet --prefix "$tools" --channel conda-forge 'opa>=1' regal
  fi
  if [ ! end2end/node_modules/.package-lock.json -nt end2end/package-lock.json ]; then
    npm --prefix end2end ci --no-audit --no-fund
  fi
}
