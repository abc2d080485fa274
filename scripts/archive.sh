#!/usr/bin/env bash
# Builds a release's archive in target/archives/, for this machine or for the Rust target that is named.
# For Linux it needs: pip install cargo-zigbuild ziglang
set -euo pipefail
cd "$(dirname "$0")/.."

target=${1:-$(rustc --print host-tuple)}
export CARGO_PROFILE_RELEASE_STRIP=true
flags=(--locked --release)
program=dicehall
case $target in
*-linux-gnu)
  system=linux
  # Zig links against the symbols of Ubuntu 20.04's glibc, whichever this machine has.
  cargo zigbuild "${flags[@]}" --target "$target.2.31"
  ;;
*-windows-*)
  system=windows program=dicehall.exe
  # Otherwise it would need Microsoft's C runtime to be installed.
  cargo build "${flags[@]}" --target "$target" \
    --config "target.$target.rustflags=['-Ctarget-feature=+crt-static']"
  ;;
*-darwin)
  system=macos
  cargo build "${flags[@]}" --target "$target"
  ;;
*)
  echo "$target is not a target for Linux with glibc, Windows or macOS" >&2
  exit 2
  ;;
esac

# The program that was just built may be for another system.
dicehall() { cargo run --quiet --locked -- "$@"; }

name=$(dicehall --version | tr ' ' -)-$system-${target%%-*}
folder=target/archives/$name
rm -rf "$folder" "$folder.zip"
mkdir -p "$folder/completions"
cp -R "target/$target/release/$program" README.md CHANGELOG.md protocol.md docs examples "$folder"
dicehall man "$folder/man/man1"
for pair in bash:dicehall.bash zsh:_dicehall fish:dicehall.fish powershell:dicehall.ps1; do
  dicehall completions "${pair%:*}" --output "$folder/completions/${pair#*:}"
done

# A double click cannot give a flag.
if [ $system = windows ]; then
  printf '%s\r\n' '@cd /d "%~dp0"' '@dicehall.exe --public --open || pause' >"$folder/serve-the-network.cmd"
  # Git for Windows has no zip.
  (cd target/archives && "$(command -v python || command -v python3)" -m zipfile --create "$name.zip" "$name")
  echo "$folder.zip"
else
  launcher=$folder/serve-the-network$([ $system = macos ] && echo .command || echo .sh)
  cat >"$launcher" <<'END'
#!/bin/sh
cd "$(dirname "$0")" && exec ./dicehall --public --open
END
  chmod +x "$launcher"
  tar -czf "$folder.tar.gz" -C target/archives "$name"
  echo "$folder.tar.gz"
fi
