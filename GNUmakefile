.DEFAULT_GOAL := build
include tools/tools.mk

NAME     := terraform-provider-settle
VERSION  ?= 0.1.0
EXE      := $(shell go env GOEXE)
PLATFORM := $(shell go env GOOS)_$(shell go env GOARCH)
BINARY   := bin/$(NAME)$(EXE)
MODULES  := . $(patsubst %/go.mod,%,$(wildcard examples/*/go.mod bench/go.mod))

ifeq ($(OS),Windows_NT)
PLUGIN_DIR ?= $(APPDATA)/terraform.d/plugins
else
PLUGIN_DIR ?= $(HOME)/.terraform.d/plugins
endif
# A source of "terraformprovidersettle/settle" means another host to each CLI.
REGISTRIES := registry.terraform.io registry.opentofu.org

# $(call each,COMMAND) runs a command in every module, and fails if any run does.
each = status=0; for module in $(MODULES); do (cd $$module && $(1)) || status=1; done; exit $$status

.PHONY: help
help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' GNUmakefile

.PHONY: build
build: ## Build bin/terraform-provider-settle
	go build -ldflags "-s -w -X main.version=$(VERSION)" -o $(BINARY) .

.PHONY: install
install: build ## Put the provider where terraform init and tofu init find it
	@for registry in $(REGISTRIES); do \
		dir="$(PLUGIN_DIR)/$$registry/terraformprovidersettle/settle/$(VERSION)/$(PLATFORM)"; \
		mkdir -p "$$dir" && install $(BINARY) "$$dir/$(NAME)_v$(VERSION)$(EXE)" && echo "Installed in $$dir" || exit 1; \
	done

.PHONY: uninstall
uninstall: ## Remove what install added, in every version
	rm -rf $(foreach registry,$(REGISTRIES),"$(PLUGIN_DIR)/$(registry)/terraformprovidersettle/settle")

.PHONY: demo
demo: ## Show applies that fail on a lag, and the same applies with Settle
	@echo "Building. The first build takes a few minutes."
	@$(MAKE) --no-print-directory -s install PLUGIN_DIR="$(CURDIR)/bin/plugins" >/dev/null
	@go build -ldflags "-s -w" -o bin/plugins/example.com/demo/toy/1.0.0/$(PLATFORM)/terraform-provider-toy$(EXE) ./internal/dev/demo/toy
	@go run ./internal/dev/demo -plugin-dir bin/plugins -settle $(BINARY) -exec examples/demo-exec examples/demo

# Vetting is lint's job, and would add a pass over every dependency.
.PHONY: test
test: ## Run the unit and acceptance tests, with no AWS account (TESTFLAGS=-short, -race)
	@unset SETTLE_ACC_LIVE; $(call each,go test -vet=off -timeout 30m $(TESTFLAGS) ./...)

.PHONY: test-cluster
test-cluster: ## Test exec against etcd and kube-apiserver on loopback (see docs/testing.md)
	SETTLE_CLUSTER=1 go test -vet=off -count=1 -v -timeout 20m $(TESTFLAGS) ./internal/dev/cluster

.PHONY: opt-in
opt-in:
	@test "$(SETTLE_ACC_LIVE)" = 1 || { \
		echo "This creates and deletes objects in the account or emulator that the AWS_* variables name," >&2; \
		echo "and may cost money. Set SETTLE_ACC_LIVE=1 to go ahead; see docs/testing.md." >&2; exit 1; }

.PHONY: testacc
testacc: opt-in ## Run the acceptance tests against a real account (needs SETTLE_ACC_LIVE=1)
	go test -count=1 -v -timeout 4h $(TESTFLAGS) ./internal/service/...

.PHONY: sweep
sweep: opt-in ## Delete what testacc left behind (needs SETTLE_ACC_LIVE=1)
	go run ./internal/dev/acctest/sweep

SETTLE_STORM_SEEDS ?= 2000
.PHONY: storm
storm: ## Run the fault storm over 2,000 seeds
	SETTLE_STORM_SEEDS=$(SETTLE_STORM_SEEDS) go test -count=1 -v -timeout 2h $(TESTFLAGS) ./internal/dev/storm

.PHONY: bench
bench: ## Measure the figures in docs/benchmarks.md, and redraw its chart
	cd bench && go test -timeout 1h -run TestFigures -bench . -chart ../docs/benchmarks.svg

.PHONY: lint
lint: $(GOLANGCI_LINT) $(ACTIONLINT) ## Check the Go code of every module, and the workflows
	@$(call each,go vet ./...)
	@$(call each,"$(GOLANGCI_LINT)" run --config "$(CURDIR)/.golangci.yml" ./...)
	@$(call each,go mod tidy -diff)
	"$(ACTIONLINT)"

# tfplugindocs empties the guides folder that it renders to, so it renders elsewhere.
.PHONY: docs
docs: $(TFPLUGINDOCS) ## Generate docs/index.md, docs/resources and the rule reference
	go generate ./internal/rules/rulelist
	@mkdir -p bin
	go run ./internal/dev/release/schemajson >bin/schema.json
	"$(TFPLUGINDOCS)" generate --provider-name settle --rendered-provider-name Settle --providers-schema bin/schema.json \
		--rendered-website-dir bin/docs >/dev/null
	rm -rf docs/resources && cp -R bin/docs/index.md bin/docs/resources docs/

.PHONY: snapshot
snapshot: ## Accept a change to the exported API, schemas, rule names or command line
	go test ./internal/dev/release -run TestSnapshot -update

.PHONY: dist
dist: $(GORELEASER) ## Build the Registry's files in dist/, unsigned (DISTFLAGS adds GoReleaser flags)
	VERSION=$(VERSION) "$(GORELEASER)" release --snapshot --clean --skip=sign $(DISTFLAGS)
	cp terraform-registry-manifest.json dist/$(NAME)_$(VERSION)_manifest.json

.PHONY: release
release: $(GORELEASER)
	"$(GORELEASER)" release --clean

.PHONY: check-install
check-install: ## Run the demo outside the checkout, from each way to install
	VERSION=$(VERSION) tools/check-install.sh

.PHONY: clean
clean: ## Remove bin/ and dist/
	rm -rf bin dist
