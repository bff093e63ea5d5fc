/* SPDX-License-Identifier: MIT */

/* The `hgm` command: finds the subcommand, parses its options and reports how it went. */

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "tools/command.h"
#include "tools/progress.h"

#define EXIT_USAGE 2

static const Command *const COMMANDS[] = {&label_command, &train_command, &eval_command,
                                          &info_command, NULL};

void note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autoptr(GString) lines = g_string_new(text);
  g_string_replace(lines, "\n", "\nhgm: ", 0);
  progress_erase();
  fprintf(stderr, "hgm: %s\n", lines->str);
}

void gather_problem(GError **problems, GError *problem) {
  if (!problem)
    return;
  if (*problems)
    g_prefix_error(&problem, "%s\n", (*problems)->message);
  g_clear_error(problems);
  *problems = problem;
}

static void list_commands(FILE *stream) {
  fputs("Usage: hgm COMMAND [OPTION...]\n\nLabels every pixel of street video.\n\n", stream);
  for (const Command *const *command = COMMANDS; *command; command++)
    fprintf(stream, "  %-6s %s\n", (*command)->name, (*command)->summary);
  fputs("\n`hgm COMMAND --help` lists a command's options.\n", stream);
}

static gboolean run_command(const Command *command, int argc, char **argv, GError **error) {
  g_autofree char *title = g_strconcat("hgm ", command->name, NULL);
  g_set_prgname(title);
  g_auto(GStrv) operands = NULL;
  const GOptionEntry rest[] = {
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, command->operands},
      {NULL}};
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_summary(context, command->summary);
  g_option_context_add_main_entries(context, rest, NULL);
  for (const GOptionEntry *const *options = command->options; *options; options++)
    g_option_context_add_main_entries(context, *options, NULL);
  if (!g_option_context_parse(context, &argc, &argv, error))
    return FALSE;

  if (!operands)
    operands = g_new0(char *, 1);
  const guint count = g_strv_length(operands);
  if (count < command->min_operands || count > command->max_operands)
    return usage_error(error, "%s takes %s, and got %u operand%s.", command->name,
                       command->operands, count, plural(count));
  return command->run(operands, error);
}

static gboolean dispatch(int argc, char **argv, GError **error) {
  const char *name = argv[1];
  for (const Command *const *command = COMMANDS; *command; command++)
    if (strcmp(name, (*command)->name) == 0)
      return run_command(*command, argc - 1, argv + 1, error);
  if (g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, name))
    list_commands(stdout);
  else if (strcmp(name, "--version") == 0)
    puts("hgm " HGM_VERSION);
  else
    return usage_error(error, "there is no command called \"%s\".", name);
  return TRUE;
}

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "C.UTF-8"); /* names are UTF-8 and numbers have points, in every locale */
  signal(SIGXFSZ, SIG_IGN);       /* a write past the quota then fails like any other */
  g_set_prgname("hgm");
  if (argc < 2) {
    list_commands(stderr);
    return EXIT_USAGE;
  }

  g_autoptr(GError) error = NULL;
  if (dispatch(argc, argv, &error) && (fflush(stdout) != 0 || ferror(stdout)))
    hgm_fail_with_errno(&error, "standard output");
  if (!error)
    return EXIT_SUCCESS;
  note("%s", error->message);
  if (error->domain != G_OPTION_ERROR)
    return EXIT_FAILURE;
  note("`%s --help` shows the usage.", g_get_prgname());
  return EXIT_USAGE;
}
