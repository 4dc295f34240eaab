/*
 * A library to preload, which makes system calls fail as unusual file systems do:
 *
 *   FAIL_FLOCK, FAIL_FCNTL_LOCK, FAIL_LINK, FAIL_EXCHANGE   the errno to fail with
 *   FAIL_WRITE     the errno for writes to regular files, once 1 MiB has been written
 *   FAIL_SOCKET    any value: opening a network socket aborts
 *   KILL_AT_RENAME the number of the rename before which the process is killed
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int setting(const char *name)
{
	const char *value = getenv(name);

	return value ? (int)strtol(value, NULL, 10) : 0;
}

static int fails(const char *name)
{
	if (setting(name))
		errno = setting(name);
	return setting(name);
}

int flock(int fd, int operation)
{
	return fails("FAIL_FLOCK") ? -1 : (int)syscall(SYS_flock, fd, operation);
}

int fcntl(int fd, int command, ...)
{
	va_list args;

	va_start(args, command);
	void *argument = va_arg(args, void *);
	va_end(args);
	if (command == F_OFD_SETLK && fails("FAIL_FCNTL_LOCK"))
		return -1;
	return (int)syscall(SYS_fcntl, fd, command, argument);
}

int link(const char *from, const char *to)
{
	return fails("FAIL_LINK") ? -1 : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int renameat2(int from_dir, const char *from, int to_dir, const char *to, unsigned flags)
{
	static atomic_int renames;

	if (flags && fails("FAIL_EXCHANGE"))
		return -1;
	if (atomic_fetch_add(&renames, 1) + 1 == setting("KILL_AT_RENAME"))
		raise(SIGKILL);
	return (int)syscall(SYS_renameat2, from_dir, from, to_dir, to, flags);
}

int rename(const char *from, const char *to)
{
	return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

ssize_t write(int fd, const void *bytes, size_t length)
{
	static atomic_size_t written;
	struct stat info;

	if (fd > STDERR_FILENO && fstat(fd, &info) == 0 && S_ISREG(info.st_mode) &&
	    atomic_fetch_add(&written, length) + length > 1 << 20 && fails("FAIL_WRITE"))
		return -1;
	return syscall(SYS_write, fd, bytes, length);
}

int socket(int domain, int type, int protocol)
{
	if (getenv("FAIL_SOCKET"))
		abort();
	return (int)syscall(SYS_socket, domain, type, protocol);
}
