#include "base/report.h"

void report(const struct reporter *reporter, enum report_level level, const char *format, ...)
{
	va_list args;

	if (!reporter)
		return;
	va_start(args, format);
	SCOPED_STR message = xvformat(format, args);
	va_end(args);
	reporter->say(reporter->context, level, message);
}
