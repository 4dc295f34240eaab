#include "launcher.h"

#include "base/path.h"
#include "base/self.h"
#include "base/system.h"
#include "host/activation.h"
#include "select/allowance.h"
#include "select/shell.h"
#include "select/shims.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct prompt {
	struct root root;
	struct selection selection;
	struct environment environment;
	struct error error; /* why no toolchain can be active, if it has a status */
	char *shielded;
	struct buf history; /* a mark for each bin directory that this shell was given */
};

static void prompt_release(struct prompt *prompt)
{
	root_release(&prompt->root);
	selection_release(&prompt->selection);
	environment_release(&prompt->environment);
	free(prompt->shielded);
	buf_release(&prompt->history);
}

static bool is_toolchain_bin(const char *entry, const void *context)
{
	const struct root *root = context;
	const char *below = root->path ? path_below(entry, root->path) : NULL;

	if (!below && root->site)
		below = path_below(entry, root->site);
	return below && path_below(below, "versions") && text_ends_with(below, "/bin");
}

/* A virtual environment restores an old PATH when it is left. Other entries may be a module's. */
static bool is_left_over(const char *entry, const void *context)
{
	const struct prompt *prompt = context;

	return is_toolchain_bin(entry, &prompt->root) &&
	       strstr(buf_text(&prompt->history), text_fingerprint(entry).s);
}

/* The toolchain that a value of `seen` names, with the space before it. */
static const char *seen_toolchain(const char *seen)
{
	const char *history = strchr(seen, ' ');

	return history ? strchr(history + 1, ' ') : NULL;
}

/*
 * What the shell remembers: "FINGERPRINT HISTORY TOOLCHAIN". The fingerprint covers all that the
 * hook's work depends on. While nvcc is blocked that is the whole PATH, so that no other gets
 * first.
 */
static char *describe(const struct prompt *prompt, const char *path)
{
	const struct toolchain *toolchain = &prompt->selection.toolchain;
	const struct root *root = &prompt->root;
	const bool active = toolchain->path && !prompt->error.status;
	SCOPED_STR architectures = strlist_join(&prompt->selection.project.architectures, " ");
	SCOPED_STR shims = root->path ? root_path(root, "shims") : NULL;
	SCOPED(strlist) entries = { 0 };
	SCOPED(buf) state = { 0 };

	buf_printf(&state, "%s\n%s\n", prompt->error.message, architectures);
	if (active)
		buf_printf(&state, "%s %d %s %s %s\n", toolchain_stamp(toolchain).s,
			   allowance_minor_compat(root, toolchain->name),
			   root->config.value[SETTING_LIBRARY_PATH],
			   system_variable(DRIVER_VARIABLE) ? getenv(DRIVER_VARIABLE) : "",
			   prompt->shielded ? prompt->shielded : "");
	if (path && (prompt->error.status || (shims && text_after(path, shims))))
		buf_puts(&state, path);
	strlist_split(&entries, path, ":");
	for (size_t i = 0; i < entries.count; i++)
		if (is_toolchain_bin(entries.items[i], root))
			buf_puts(&state, entries.items[i]);
	return xformat("%s %s %s", text_fingerprint(buf_text(&state)).s, buf_text(&prompt->history),
		       active ? toolchain->path : "");
}

/* Finds out what should be active, and describes it. */
static char *survey(struct prompt *prompt, const char *seen)
{
	const char *history = strchr(seen, ' ');
	struct error err;

	if (history)
		buf_add(&prompt->history, history + 1, strcspn(history + 1, " "));
	environment_inherit(&prompt->environment);
	if (root_open(&prompt->root, NULL, &err) < 0 ||
	    selection_resolve(&prompt->selection, &prompt->root, NULL, &err) < 0) {
		prompt->error = err;
	} else if (prompt->selection.toolchain.path) {
		SCOPED_STR bin = toolchain_file(&prompt->selection.toolchain, "bin");

		if (!is_left_over(bin, prompt))
			buf_puts(&prompt->history, text_fingerprint(bin).s);
		prompt->shielded = activation_shielded_python(&prompt->root, &prompt->selection,
							      &prompt->environment);
	}
	return describe(prompt, getenv("PATH"));
}

bool hook_is_unchanged(const char *seen)
{
	SCOPED(prompt) prompt = { 0 };
	SCOPED_STR now = survey(&prompt, seen);

	return text_equal(now, seen);
}

static void keep_going(int number)
{
	(void)number;
}

/* Has cudaenv give the full verdict and run the selftest. Returns its exit status. */
static int vet_in_cudaenv(void)
{
	SCOPED_STR program = self_program();
	char command[] = "__entered";
	char *const argv[] = { program, command, NULL };
	posix_spawn_file_actions_t actions;
	pid_t child = 0;
	int status = 0;

	/* Ctrl-C ends the selftest, not the switch. */
	signal(SIGINT, keep_going);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

	const int failure = posix_spawn(&child, program, &actions, NULL, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (failure)
		fprintf(stderr, "cudaenv: cannot run the selftest: %s\n", strerror(failure));
	if (failure || waitpid(child, &status, 0) < 0 || !WIFEXITED(status))
		return STATUS_FAILURE;
	return WEXITSTATUS(status);
}

/* Returns whether the selection is in force. If not, the user has been told why. */
static bool enter(struct prompt *prompt, bool test, bool announce)
{
	struct error refusal;

	if (prompt->error.status) {
		launcher_print_error(&prompt->error);
		return false;
	}
	/* A failed selftest is reported, but the directory's choice stands. */
	if (test && prompt->selection.toolchain.path && vet_in_cudaenv() == STATUS_REFUSED)
		return false;
	if (activation_enter(&prompt->root, &prompt->selection, &prompt->environment, &refusal) <
	    0) {
		launcher_print_error(&refusal);
		return false;
	}
	if (prompt->shielded && announce)
		fprintf(stderr, "cudaenv: " SHIELD_NOTE "\n", text_defuse(prompt->shielded));
	return true;
}

int hook_run(const char *shell_text, bool test, const char *seen, struct error *err)
{
	SCOPED(prompt) prompt = { 0 };
	SCOPED(changes) blocking = { 0 };
	SCOPED(buf) code = { 0 };
	enum shell shell;

	if (shell_parse(&shell, shell_text, err) < 0)
		return -1;

	SCOPED_STR before = survey(&prompt, seen);
	if (text_equal(before, seen))
		return 0;

	const bool switched = *seen && !text_equal(seen_toolchain(seen), seen_toolchain(before));
	if (*seen)
		environment_filter(&prompt.environment, "PATH", is_left_over, &prompt);
	if (!enter(&prompt, test && switched, test) && prompt.root.path) {
		SCOPED_STR shims = root_path(&prompt.root, "shims");

		if (shims_refresh(&prompt.root, err) < 0)
			launcher_print_error(err);
		changes_for_blocking(&blocking, shims);
		environment_apply(&prompt.environment, &blocking);
	}

	SCOPED_STR after = describe(&prompt, environment_get(&prompt.environment, "PATH"));
	shell_update(&code, shell, &prompt.environment);
	shell_assign(&code, shell, "_cudaenv_seen", after);
	fputs(buf_text(&code), stdout);
	return 0;
}
