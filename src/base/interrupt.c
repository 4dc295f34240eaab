#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int received;

static void note_signal(int number)
{
	received = number;
}

static void do_nothing(int number)
{
	(void)number;
}

void interrupt_catch(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
	const struct sigaction action = { .sa_handler = note_signal,
					  .sa_flags = (int)(SA_RESETHAND | SA_RESTART) };

	for (size_t i = 0; i < COUNT_OF(signals); i++) {
		struct sigaction before;

		/* nohup and background jobs ignore some of these on purpose. */
		if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(signals[i], &action, NULL);
	}
	/* Not SIG_IGN, which children would inherit. The write then just fails. */
	signal(SIGPIPE, do_nothing);
	signal(SIGXFSZ, do_nothing);
}

int interrupt_check(struct error *err)
{
	return received ? fail(err, STATUS_FAILURE, "interrupted") : 0;
}

void interrupt_resume(void)
{
	if (received) {
		signal(received, SIG_DFL);
		raise(received);
	}
}
