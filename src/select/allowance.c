#include "select/allowance.h"

#include "base/file.h"
#include "base/record.h"
#include "base/tree.h"

enum { ALLOWANCE_FORMAT = 1 };

struct allowance allowance_load(const struct root *root, const char *toolchain)
{
	SCOPED_STR path = root_path(root, "allowances/%s", toolchain);
	SCOPED(record) record = { 0 };
	struct error ignored; /* an unreadable file allows nothing */

	if (record_load(&record, path, ALLOWANCE_FORMAT, &ignored) < 0)
		return (struct allowance){ 0 };
	return (struct allowance){ .minor_compat = record_get(&record, "minor-compat"),
				   .runtime_only = record_get(&record, "runtime-only") };
}

int allowance_save(const struct root *root, const char *toolchain, struct allowance allowance,
		   struct error *err)
{
	const struct allowance old = allowance_load(root, toolchain);
	SCOPED_STR path = root_path(root, "allowances/%s", toolchain);
	SCOPED_STR text = xformat("format %d\n%s%s", ALLOWANCE_FORMAT,
				  allowance.minor_compat ? "minor-compat yes\n" : "",
				  allowance.runtime_only ? "runtime-only yes\n" : "");

	if (old.minor_compat == allowance.minor_compat &&
	    old.runtime_only == allowance.runtime_only)
		return 0;
	if (!allowance.minor_compat && !allowance.runtime_only)
		return file_remove(path, err);
	return tree_make_parent(path, err) < 0 ? -1 : file_replace(path, text, err);
}

bool allowance_minor_compat(const struct root *root, const char *toolchain)
{
	return config_is(&root->config, SETTING_DRIVER_CHECK, "minor") ||
	       allowance_load(root, toolchain).minor_compat;
}
