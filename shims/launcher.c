#include "launcher.h"

#include "base/path.h"
#include "base/text.h"

#include <stdio.h>
#include <sys/auxv.h>

void launcher_print_error(const struct error *err)
{
	SCOPED_STR text = error_render(err);

	fputs(text, stderr);
}

int main(int argc, char **argv)
{
	/* Unlike argv[0], the executed path always names the shim and its directory. */
	const char *invoked = (const char *)getauxval(AT_EXECFN); /* NOLINT(*-int-to-ptr) */
	struct error err;
	int rc;

	if (invoked && !text_equal(path_name(invoked), "cudaenv-shim"))
		rc = shim_run(invoked, argv, &err);
	else if (argc == 5 && text_equal(argv[1], "hook"))
		rc = hook_run(argv[2], text_equal(argv[3], "test"), argv[4], &err);
	else
		rc = fail(&err, STATUS_USAGE, "cudaenv-shim is run by shims and by the shell hook");
	if (rc == 0)
		return 0;
	launcher_print_error(&err);
	return (int)err.status;
}
