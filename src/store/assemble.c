#include "store/assemble.h"

#include "base/path.h"
#include "base/tree.h"
#include "store/adopted.h"
#include "store/fittings.h"
#include "store/layout.h"

#include <string.h>

static void add_link(struct blueprint *blueprint, const char *path, const char *destination)
{
	SCOPED_STR dir = path_parent(path);
	SCOPED_STR target = path_relative(dir, destination);

	if (!text_equal(path, destination))
		blueprint_add(blueprint, PIECE_LINK, path, target);
}

static void add_file(struct blueprint *blueprint, const struct layout *layout,
		     const struct entry *entry, const struct stored_file *file)
{
	SCOPED_STR path = layout_place(layout, file->path);

	if (!path || !*path)
		return;
	if (file->target) {
		SCOPED_STR destination = layout_place(layout, file->target);

		if (destination && !layout_drops_link(layout, file))
			add_link(blueprint, path, destination);
		return;
	}

	SCOPED_STR source = entry_file(entry, file->path);
	blueprint_add(blueprint, PIECE_STORED, path, source)->stored = (struct stored_file){
		.size = file->size, .checksum = file->checksum, .executable = file->executable
	};
}

static bool is_application(const struct tables *tables, const struct artifact *artifact,
			   const char *path)
{
	const char *below = path_below(path, RUNFILE_TOP);
	SCOPED_STR component = shape_of(artifact) == SHAPE_RUNFILE && below
				       ? xstrndup(below, strcspn(below, "/"))
				       : xstrdup(artifact->component);

	return node_get(node_get(&tables->profiles.root, "applications"), component);
}

static int add_archive(struct blueprint *blueprint, const struct root *root,
		       const struct tables *tables, struct layout layout, struct error *err)
{
	const struct artifact *artifact = layout.artifact;
	SCOPED_STR dir = entry_locate(root, artifact->sha256);
	SCOPED(filter) filter = { 0 };
	SCOPED(entry) entry = { 0 };

	if (!dir) {
		fail(err, STATUS_CORRUPT, "the store lacks %s", path_name(artifact->path));
		return error_hint(err, "run 'cudaenv verify --repair'");
	}
	if (entry_load(&entry, dir, err) < 0)
		return -1;
	filter_init(&filter, tables, layout.receipt);
	for (size_t i = 0; i < entry.count; i++) {
		layout.application = is_application(tables, artifact, entry.files[i].path);
		if (filter_wants(&filter, shape_of(artifact), entry.files[i].path, NULL))
			add_file(blueprint, &layout, &entry, &entry.files[i]);
	}
	return 0;
}

/* Links bin/NAME to the least deep program of that name in an application's tree. */
static void link_program(struct blueprint *blueprint, const char *application, const char *name)
{
	const char *best = NULL;

	for (size_t i = 0; i < blueprint->count; i++) {
		const struct piece *piece = &blueprint->pieces[i];

		if (piece->stored.executable && path_below(piece->path, application) &&
		    text_equal(path_name(piece->path), name) &&
		    (!best || strlen(piece->path) < strlen(best)))
			best = piece->path;
	}

	SCOPED_STR link = path_join("bin", name);
	if (best)
		add_link(blueprint, link, best);
}

static void link_applications(struct blueprint *blueprint, const struct tables *tables)
{
	const struct node *applications = node_get(&tables->profiles.root, "applications");

	for (size_t i = 0; i < node_count(applications); i++) {
		const struct node *application = &applications->children[i];

		for (size_t j = 0; j < application->count; j++)
			link_program(blueprint, application->key, application->children[j].text);
	}
}

int assemble_blueprint(struct blueprint *blueprint, const struct root *root,
		       const struct tables *tables, const struct receipt *receipt,
		       struct error *err)
{
	if (receipt->adopted)
		adopted_add(blueprint, receipt);
	for (size_t i = 0; i < receipt->artifacts.count; i++) {
		const struct layout layout = { .artifact = &receipt->artifacts.items[i],
					       .receipt = receipt };

		if (add_archive(blueprint, root, tables, layout, err) < 0)
			return -1;
	}
	link_applications(blueprint, tables);
	if (fittings_add(blueprint, receipt, err) < 0)
		return -1;
	blueprint_settle(blueprint);
	return 0;
}

int assemble(const char *path, const struct root *root, const struct tables *tables,
	     const struct receipt *receipt, struct error *err)
{
	SCOPED(blueprint) blueprint = { 0 };
	SCOPED(draft) draft = { 0 };

	if (assemble_blueprint(&blueprint, root, tables, receipt, err) < 0 ||
	    draft_open(&draft, path, err) < 0 || blueprint_build(&blueprint, draft.path, err) < 0)
		return -1;
	return draft_publish(&draft, err);
}
