/*
 * cudaenv-unchanged SEEN: succeeds if the hook would have nothing to do, as at most prompts. It is
 * a program of its own because, with no driver to load, it can be linked statically.
 */
#include "prompt.h"

int main(int argc, char **argv)
{
	SCOPED(prompt) prompt = { 0 };
	SCOPED_STR now = argc == 2 ? prompt_survey(&prompt, argv[1]) : NULL;

	return !now || !text_equal(now, argv[1]);
}
