# shellcheck shell=bash
# Extracts the archive of the release that the script's first argument names, into the working
# directory and again into original/.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

mkdir original
tar -xf "$WORLDFARM_SOURCE/tests/released/$1.tar.xz" --no-same-owner -C original
cp -r original/. .

sample_model=$(sed -n 's/^model = //p' original/finished/manifest.toml)
program_model=$(worldfarm --version | sed -E 's/.*\(model ([0-9]+)\).*/\1/')
[[ $sample_model =~ ^[0-9]+$ && $program_model =~ ^[0-9]+$ ]] ||
  fail "invalid model versions '$sample_model' and '$program_model'"

is_same_model() { ((sample_model == program_model)); }

# get_released_digest NAME: from digests.txt.
get_released_digest() { sed -n "s/^$1 //p" original/digests.txt; }

# assert_files_unchanged SAMPLE [FIND_TEST]...: every selected file of the sample still has its bytes.
assert_files_unchanged() {
  (cd original && find "$1" -type f "${@:2}" -exec sha256sum {} +) | sha256sum --check --quiet
}

# assert_exports_every_format OUTPUT_DIRECTORY WORLD_ARGUMENT...
assert_exports_every_format() {
  local name file formats
  # The formats that can be saved, with their file names. No export writes world.h5.
  worldfarm formats | awk '$3 ~ /^save/ && $1 != "world" { print $1, $2 }' >formats.txt
  formats=$(cut -d ' ' -f 1 formats.txt | paste -sd ,)
  [[ $formats == *freeciv*gltf* ]] || fail "unexpected formats '$formats'"
  worldfarm export "${@:2}" --formats "$formats" --map.pixels 128 --mesh.side 16 --out "$1"
  while read -r name file; do
    # The name of a RAW file has the world's size.
    [[ -n $(find "$1" -path "$1/${file/[0-9]*x*[0-9]./*.}*" -type f -size +0) ]] ||
      fail "format $name did not write $1/$file"
  done <formats.txt
}

# assert_refines OUTPUT_DIRECTORY WORLD_ARGUMENT...: to twice the size.
assert_refines() {
  local size
  size=$(worldfarm info "${@:2}" | jq -r '.settings.size / "x" | map(tonumber * 2) | join("x")')
  worldfarm refine "${@:2}" --size "$size" --formats elevation --out "$1"
  assert_equal "$(worldfarm info "$1" | jq -r 'select(.done) | .settings.size')" "$size"
}

# start_server PATH: sets server_url. The server is stopped when the script exits.
start_server() {
  mkfifo url.fifo
  worldfarm serve "$1" --port 0 --maps carousel >url.fifo &
  server_pid=$!
  trap 'kill "$server_pid"; wait "$server_pid" || true' EXIT
  exec {url_fd}<url.fifo
  read -r -u "$url_fd" server_url
  [[ $server_url == http://127.0.0.1:*/ ]] || fail "unexpected URL '$server_url'"
}

# request_route ROUTE
request_route() { curl --silent --show-error --fail-with-body --noproxy '*' "$server_url$1"; }

# assert_serves_world ROUTE DIGEST: the server reports the digest, and renders the world.
assert_serves_world() {
  assert_equal "$(request_route "$1" | jq -r .digest)" "$2"
  request_route "$1/image?theme=atlas&full_width=64&x=0&y=0&width=32&height=16" >served.png
  assert_equal "$(identify -format '%m %wx%h' served.png)" 'PNG 32x16'
}

# assert_same_pixels IMAGE IMAGE
assert_same_pixels() { assert_equal "$(identify -format %# "$1")" "$(identify -format %# "$2")"; }
