#include "host/machine.h"

#include <gnu/libc-version.h>

int machine_probe(struct machine *machine, const struct root *root, struct error *err)
{
	environment_inherit(&machine->environment);
	version_scan(gnu_get_libc_version(), &machine->glibc);
	if (driver_probe(&machine->driver, root, &machine->environment, err) < 0)
		return -1;
	return gpus_probe(&machine->gpus, &machine->driver, err);
}

void machine_release(struct machine *machine)
{
	environment_release(&machine->environment);
}
