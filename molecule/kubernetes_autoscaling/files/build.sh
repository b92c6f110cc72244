#!/bin/sh
# Builds metrics-server from its Go module, and an image around it with the name that the role kubernetes asks for.
# It needs Go 1.25 or later, and takes about 8 minutes of CPU time.
# Usage: build.sh ARCHIVE
set -eu
work=$(mktemp -d "$1.XXXXXX")
trap 'rm -rf "$work"' EXIT
module=sigs.k8s.io/metrics-server

cd "$(dirname "$0")/metrics_server"
version=$(go list -m -f '{{.Version}}' $module)
mkdir -m 755 "$work/tree"
CGO_ENABLED=0 go build -buildvcs=false -ldflags='-s -w' -o "$work/tree/metrics-server" $module/cmd/metrics-server
chmod 755 "$work/tree/metrics-server"

cd "$work"
tar --create --file layer.tar --directory tree .
printf '{"architecture": "amd64", "os": "linux", "config": {"Entrypoint": ["/metrics-server"]}, %s}' \
    "\"rootfs\": {\"type\": \"layers\", \"diff_ids\": [\"sha256:$(sha256sum <layer.tar | cut -c-64)\"]}" >config.json
printf '[{"Config": "config.json", "RepoTags": ["%s"], "Layers": ["layer.tar"]}]' \
    "registry.k8s.io/metrics-server/metrics-server:$version" >manifest.json
tar --create --file image.tar layer.tar config.json manifest.json
mv image.tar "$1"
