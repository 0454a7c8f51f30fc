#!/usr/bin/env bash
# Runs the demo outside the checkout with a provider from each way to install,
# and builds a module that imports the retry package. Each way gets an empty HOME.
# "go install" and "go get" fetch the last commit, with git standing in for GitHub.
set -euo pipefail

module=github.com/terraformprovidersettle/terraform-provider-settle
name=${module##*/}
version=${VERSION:?run this through make check-install}
platform=$(go env GOOS)_$(go env GOARCH)
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for variable in GOCACHE GOENV GOMODCACHE GOPATH; do
  export "$variable=$(go env "$variable")"
done
(cd "$repo" && go build -o "$work/demo" ./internal/dev/demo)
cp -R "$repo/examples/demo" "$work/config"
cd "$work"

plugins=.terraform.d/plugins
mirrors=("$plugins"/registry.{terraform.io,opentofu.org}/terraformprovidersettle/settle)

demo() {
  if ! HOME=$work/$1 ./demo config >"$1.log" 2>&1; then
    cat "$1.log"
    exit 1
  fi
  echo "$1: $(grep '^Apply complete' "$1.log")"
}

HOME=$work/make-install make -s -C "$repo" install >/dev/null
demo make-install

zip=$repo/dist/${name}_${version}_$platform.zip
if [[ -f $zip ]]; then
  for mirror in "${mirrors[@]}"; do
    mkdir -p "zip/$mirror"
    cp "$zip" "zip/$mirror"
  done
  demo zip
else
  echo 'zip: skipped, as "make dist" has not run'
fi

# A bare copy, because the checkout may be shallow or on no branch.
git init -q --bare origin.git
git -C origin.git fetch -q --update-shallow "$repo" HEAD:refs/heads/main
git -C origin.git symbolic-ref HEAD refs/heads/main
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/origin.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
export GOPRIVATE=$module

GOBIN=$work/bin go install "$module@main"
"bin/$name" version
for mirror in "${mirrors[@]}"; do
  mkdir -p "go-install/$mirror/$version/$platform"
  cp "bin/$name" "go-install/$mirror/$version/$platform"
done
demo go-install

mkdir importer
cd importer
cat >main.go <<GO
package main

import (
	"fmt"
	"log"

	"$module/retry"
)

func main() {
	rules := retry.TransportRules()
	if _, err := retry.New(rules, retry.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("go-get: an engine with %d rules\n", len(rules))
}
GO
go mod init example.com/importer 2>/dev/null
go get "$module/retry@main"
go run .
