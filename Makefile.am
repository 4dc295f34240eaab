AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(YAML_CFLAGS) $(HEAVY_CFLAGS) \
	-DBINDIR='"$(bindir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"' -DPKGDATADIR='"$(pkgdatadir)"'
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat-security -Wwrite-strings -Wno-missing-field-initializers

ARFLAGS = cr

bin_PROGRAMS = cudaenv
pkglibexec_PROGRAMS = cudaenv-shim cudaenv-unchanged
noinst_LIBRARIES = libcudaenv.a

cudaenv_LDADD = libcudaenv.a $(HEAVY_LIBS) $(YAML_LIBS)
cudaenv_shim_LDADD = libcudaenv.a $(YAML_LIBS)
cudaenv_unchanged_LDADD = libcudaenv.a $(YAML_LIBS)
cudaenv_unchanged_LDFLAGS = $(STATIC_LDFLAGS)

libcudaenv_a_SOURCES = \
	src/base/alloc.c src/base/alloc.h \
	src/base/buf.c src/base/buf.h \
	src/base/document.c src/base/document.h \
	src/base/document_edit.c src/base/document_edit.h \
	src/base/encoding.c src/base/encoding.h \
	src/base/error.c src/base/error.h \
	src/base/file.c src/base/file.h \
	src/base/interrupt.c src/base/interrupt.h \
	src/base/lock.c src/base/lock.h \
	src/base/node.c \
	src/base/path.c src/base/path.h \
	src/base/process.c src/base/process.h \
	src/base/record.c src/base/record.h \
	src/base/report.c src/base/report.h \
	src/base/self.c src/base/self.h \
	src/base/strlist.c src/base/strlist.h \
	src/base/system.c src/base/system.h \
	src/base/text.c src/base/text.h \
	src/base/tree.c src/base/tree.h \
	src/base/version.c src/base/version.h \
	src/select/allowance.c src/select/allowance.h \
	src/select/architecture.c src/select/architecture.h \
	src/select/artifact.c src/select/artifact.h \
	src/select/changes.c src/select/changes.h \
	src/select/config.c src/select/config.h \
	src/select/environment.c src/select/environment.h \
	src/select/export.h \
	src/select/export_dockerfile.c \
	src/select/export_module.c \
	src/select/lockfile.c src/select/lockfile.h \
	src/select/platform.c src/select/platform.h \
	src/select/project.c src/select/project.h \
	src/select/receipt.c src/select/receipt.h \
	src/select/request.c src/select/request.h \
	src/select/root.c src/select/root.h \
	src/select/selection.c src/select/selection.h \
	src/select/shell.c src/select/shell.h \
	src/select/shims.c src/select/shims.h \
	src/select/spec.c src/select/spec.h \
	src/select/system_link.c src/select/system_link.h \
	src/select/toolchain.c src/select/toolchain.h \
	src/catalog/catalog.c src/catalog/catalog.h \
	src/catalog/import.c src/catalog/import.h \
	src/catalog/manifest.c src/catalog/manifest.h \
	src/catalog/plan.c src/catalog/plan.h \
	src/catalog/plan_addon.c \
	src/catalog/tables.c src/catalog/tables.h \
	src/host/activation.c src/host/activation.h \
	src/host/compiler.c src/host/compiler.h \
	src/host/cuda_api.c src/host/cuda_api.h \
	src/host/driver.c src/host/driver.h \
	src/host/gpus.c src/host/gpus.h \
	src/host/machine.c src/host/machine.h \
	src/host/python.c src/host/python.h \
	src/host/verdict.c src/host/verdict.h \
	src/host/verdict_advice.c \
	src/fetch/fetch.c src/fetch/fetch.h \
	src/fetch/http.c src/fetch/http.h \
	src/fetch/input.c src/fetch/input.h \
	src/fetch/job.h \
	src/fetch/mirrors.c src/fetch/mirrors.h \
	src/fetch/page.c src/fetch/page.h \
	src/fetch/sha256.c src/fetch/sha256.h \
	src/fetch/spool.c \
	src/fetch/stream.c \
	src/fetch/transfer.c \
	src/store/adopted.c src/store/adopted.h \
	src/store/assemble.c src/store/assemble.h \
	src/store/blueprint.c src/store/blueprint.h \
	src/store/checksum.c src/store/checksum.h \
	src/store/downloads.c \
	src/store/entry.c src/store/entry.h \
	src/store/extract.c src/store/extract.h \
	src/store/filter.c src/store/filter.h \
	src/store/fittings.c src/store/fittings.h \
	src/store/fittings_compiler.c \
	src/store/fittings_headers.c \
	src/store/layout.c src/store/layout.h \
	src/store/makeself.c src/store/makeself.h \
	src/store/reader.c src/store/reader.h \
	src/store/store.c src/store/store.h \
	src/store/unpack.c src/store/unpack.h \
	src/store/upkeep.c src/store/upkeep.h \
	src/store/xz.c src/store/xz.h \
	src/install/adopt.c src/install/adopt.h \
	src/install/context.h \
	src/install/fit.c src/install/fit.h \
	src/install/framework.c src/install/framework.h \
	src/install/install.c src/install/install.h \
	src/install/mirror.c src/install/mirror.h \
	src/install/order.c src/install/order.h \
	src/install/order_file.c \
	src/install/update.c src/install/update.h \
	src/install/verify.c src/install/verify.h \
	src/prove/cmake_cache.c src/prove/cmake_cache.h \
	src/prove/cuda_errors.c src/prove/cuda_errors.h \
	src/prove/doctor.c src/prove/doctor.h \
	src/prove/doctor_driver.c \
	src/prove/doctor_python.c \
	src/prove/doctor_shell.c \
	src/prove/doctor_toolchain.c \
	src/prove/program.c \
	src/prove/rig.c src/prove/rig.h \
	src/prove/runtime_only.c \
	src/prove/selftest.c src/prove/selftest.h \
	src/prove/stage.c \
	src/prove/vet.c src/prove/vet.h

cudaenv_SOURCES = \
	src/cli/cmd_adopt.c \
	src/cli/cmd_complete.c \
	src/cli/cmd_config.c \
	src/cli/cmd_current.c \
	src/cli/cmd_doctor.c \
	src/cli/cmd_entered.c \
	src/cli/cmd_env.c \
	src/cli/cmd_exec.c \
	src/cli/cmd_export.c \
	src/cli/cmd_gc.c \
	src/cli/cmd_global.c \
	src/cli/cmd_help.c \
	src/cli/cmd_init.c \
	src/cli/cmd_install.c \
	src/cli/cmd_link.c \
	src/cli/cmd_list.c \
	src/cli/cmd_list_available.c \
	src/cli/cmd_lock.c \
	src/cli/cmd_manifest.c \
	src/cli/cmd_mirror.c \
	src/cli/cmd_selftest.c \
	src/cli/cmd_shell.c \
	src/cli/cmd_uninstall.c \
	src/cli/cmd_update.c \
	src/cli/cmd_use.c \
	src/cli/cmd_verify.c \
	src/cli/command.c src/cli/command.h \
	src/cli/invocation.c \
	src/cli/json.c src/cli/json.h \
	src/cli/main.c \
	src/cli/options.c src/cli/options.h \
	src/cli/ordering.c src/cli/ordering.h \
	src/cli/output.c src/cli/output.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/switching.c src/cli/switching.h

cudaenv_shim_SOURCES = \
	shims/hook.c \
	shims/launcher.c shims/launcher.h \
	shims/prompt.c shims/prompt.h \
	shims/shim.c

cudaenv_unchanged_SOURCES = shims/prompt.c shims/prompt.h shims/unchanged.c

nobase_dist_pkgdata_DATA = \
	shims/hook.bash shims/hook.fish shims/hook.sh shims/hook.zsh \
	selftest/cublas.cu selftest/cudnn.cu selftest/harness.h selftest/kernel.cu \
	selftest/kernel.ptx selftest/nvrtc.cu selftest/reference.cpp selftest/reference.h

zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
bashcompletiondir = $(datadir)/bash-completion/completions
dist_zshcompletion_DATA = completions/_cudaenv
dist_fishcompletion_DATA = completions/cudaenv.fish

dist_man_MANS = man/cudaenv.1 man/cudaenv-config.5 man/cudaenv-manifest.5 man/cudaenv-project.5

# `make check` runs the unit tests. The rest need real toolkits, and scripts/test.
if HAVE_CHECK
check_PROGRAMS = unit-tests
TESTS = unit-tests
endif
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS)
unit_tests_LDADD = $(cudaenv_LDADD) $(CHECK_LIBS)
unit_tests_SOURCES = \
	tests/unit/main.c \
	tests/unit/test_archive.c \
	tests/unit/test_base.c \
	tests/unit/test_properties.c \
	tests/unit/test_select.c \
	tests/unit/test_verdict.c \
	tests/unit/unit.h

EXTRA_DIST = README.md CONTRIBUTING.md LICENSE completions/cudaenv.bash docs manifests upstream \
	scripts tests/support

# This link tells the programs that they run from a build directory, and where their data is.
all-local: cudaenv-data
cudaenv-data:
	$(AM_V_GEN)rm -f $@ && $(LN_S) $(srcdir) $@
CLEANFILES = cudaenv-data

# The manifests are generated and many, so they are found rather than listed.
LIST_MANIFESTS = cd $(srcdir) && find manifests

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(bashcompletiondir)"
	$(INSTALL_DATA) $(srcdir)/completions/cudaenv.bash "$(DESTDIR)$(bashcompletiondir)/cudaenv"
	for dir in $$($(LIST_MANIFESTS) -name '*.yaml' | sed 's,/[^/]*$$,,' | sort -u); do \
		$(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$$dir" && \
		$(INSTALL_DATA) $(srcdir)/$$dir/*.yaml "$(DESTDIR)$(pkgdatadir)/$$dir" || exit; \
	done

uninstall-local:
	rm -f "$(DESTDIR)$(bashcompletiondir)/cudaenv"
	rm -rf "$(DESTDIR)$(pkgdatadir)/manifests"
