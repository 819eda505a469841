#!/usr/bin/env bash
# Fills ./in with files from the real tools, and ./expected with what those tools read back.
set -euo pipefail
mkdir in
text() { seq -f "$1 %g" "$2"; }

for codec in gz:gzip gzip:gzip bz2:bzip2 bzip2:bzip2 xz:xz zst:zstd zstd:zstd lz4:lz4; do
  suffix=${codec%:*} tool=${codec#*:}
  text "$suffix" 20000 | $tool -c >"in/one.$suffix"
  { text "first $suffix" 50 | $tool -c; $tool -c </dev/null; text "second $suffix" 50 | $tool -c; } >"in/joined.$suffix"
  $tool -c </dev/null >"in/empty.$suffix"
done
text "blocks" 200000 | bzip2 -1 >in/blocks.bz2
for suffix in gz bz2 xz; do
  { cat "in/one.$suffix"; head -c 1024 /dev/zero; } >"in/padded.$suffix"
done
{ cat in/blocks.bz2; head -c 1024 /dev/zero; } >in/padded-blocks.bz2
text long 1000 | zstd -c --long=28 >in/long.zst
text linked 30000 | lz4 -c -B4 -BD -BX >in/linked.lz4
text parallel 1000 | xz -c -T2 --block-size=1000 >in/parallel.xz
for file in in/*; do
  case $file in
    *.gz | *.gzip) gzip -dc ;;
    *.bz2 | *.bzip2) bzip2 -dcq ;;
    *.xz) xz -dc ;;
    *.zst | *.zstd) zstd -dc --long=31 ;;
    *.lz4) lz4 -dc ;;
  esac <"$file"
done >expected

long=$(printf 'long-name-%.0s' {1..20})
mkdir -p "tree/$long/$long" "tree/empty folder"
text deep 100 >"tree/$long/$long/$long"
text accent 100 >"tree/größe 日本.txt"
text big 30000 >tree/big
: >tree/empty
for format in gnu pax; do
  tar --format=$format -cf "in/$format.tar" tree
done
tar -czf in/a.tgz tree
for suffix in gz bz2 xz zst; do
  tar -caf "in/a.tar.$suffix" -C tree .
done
tar -I lz4 -cf in/a.tar.lz4 tree
for file in in/*.tar in/*.tgz in/*.tar.{gz,bz2,xz,zst}; do
  tar -xOf "$file"
done >>expected
tar -I lz4 -xOf in/a.tar.lz4 >>expected

zip -qr in/plain.zip tree
zip -qr0 in/stored.zip tree
zip -qr -fz in/zip64.zip tree
zip -qr -Z bzip2 in/bzip2.zip tree
zip -qr - tree | cat >in/streamed.zip
text piped 100 | zip -q | cat >in/piped.zip
echo "a comment" | zip -qrz in/comment.zip tree
for file in in/*.zip; do
  unzip -p "$file"
done >>expected

text secret 1 >secret.txt
zip -q -P password secret.zip secret.txt
