/*
 * A very small sh: words, quotes, comments, `;`, `&&`, `||`, `<`, `>`, cd and
 * exit. What else a real shell would interpret is an error here.
 */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "init.h"

#define MAX_WORDS 256
#define BAD_SYNTAX 2
#define BLANKS " \t"
#define ENDS_WORD " \t\n;&|<>"

struct command
{
    char *words[MAX_WORDS + 1];
    int count;
    char *input, *output;
};

static int status;

int
shell_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status)
                                    : WEXITSTATUS(wait_status);
}

static const char *
refuse(const char *at)
{
    fprintf(stderr, "sh: this small shell cannot parse: %.*s\n",
            (int)strcspn(at, "\n"), at);
    status = BAD_SYNTAX;
    return NULL;
}

/* These two return where they stopped, or NULL. Words go to `*store`. */
static const char *
parse_word(const char *at, char **store)
{
    const char *const start = at;
    char quote = 0;
    for (; *at && (quote || !strchr(ENDS_WORD, *at)); ++at) {
        if (quote ? *at == quote : *at == '\'' || *at == '"')
            quote = quote ? 0 : *at;
        else if (quote != '\'' && strchr(quote ? "$`\\" : "$`\\*?()", *at))
            return refuse(at);
        else
            *(*store)++ = *at;
    }
    *(*store)++ = '\0';
    return quote || at == start ? refuse(start) : at;
}

static const char *
parse_command(const char *at, struct command *command, char *store)
{
    while (at) {
        at += strspn(at, BLANKS);
        if (*at == '#')
            at += strcspn(at, "\n");
        if (!*at || strchr("\n;&|", *at))
            break;
        if (*at == '<' || *at == '>') {
            *(*at == '<' ? &command->input : &command->output) = store;
            at += 1 + strspn(at + 1, BLANKS);
        } else if (command->count == MAX_WORDS ||
                   strchr("<>", at[strspn(at, "0123456789")] ?: ' ')) {
            return refuse(at);
        } else {
            command->words[command->count++] = store;
        }
        at = parse_word(at, &store);
    }
    return at;
}

static int
complain(const char *subject, int result)
{
    fprintf(stderr, "sh: %s: %s\n", subject, strerror(errno));
    return result;
}

static void
redirect(const char *path, int stream, int flags)
{
    if (path && dup2(open(path, flags | O_CLOEXEC, 0644), stream) < 0)
        _exit(complain(path, 1));
}

static int
run(struct command *command)
{
    char **const words = command->words;
    if (strcmp(words[0], "exit") == 0)
        exit(words[1] ? (int)strtol(words[1], NULL, 10) : status);
    if (strcmp(words[0], "cd") == 0)
        return chdir(words[1] ? words[1] : "/root") ? complain("cd", 1) : 0;
    const pid_t child = fork();
    if (child == 0) {
        redirect(command->input, STDIN_FILENO, O_RDONLY);
        redirect(command->output, STDOUT_FILENO, O_WRONLY | O_CREAT | O_TRUNC);
        execvp(words[0], words);
        _exit(complain(words[0], errno == ENOENT ? 127 : 126));
    }
    int ended;
    if (child < 0 || waitpid(child, &ended, 0) < 0)
        return complain(words[0], 1);
    return shell_status(ended);
}

/* Returns whether all of it could be parsed. */
static int
interpret(const char *at)
{
    char *const store = malloc(strlen(at) + 1);
    int skip = 0;
    while (at && *at) {
        struct command command = {0};
        at = parse_command(at, &command, store);
        if (!at)
            break;
        const char joint = *at;
        const int conditional = joint == '&' || joint == '|';
        if (conditional && at[1] != joint) {
            at = refuse(at);
            break;
        }
        if (command.count && !skip)
            status = run(&command);
        skip = conditional && (joint == '&') == (status != 0);
        at += (joint != '\0') + conditional;
    }
    free(store);
    return at != NULL;
}

int
shell(int count, char **words)
{
    if (count > 2 && strcmp(words[1], "-c") == 0) {
        interpret(words[2]);
        return status;
    }
    FILE *const script = count > 1 ? fopen(words[1], "re") : stdin;
    if (!script)
        return complain(words[1], 127);
    const int interactive = isatty(fileno(script));
    char *line = NULL;
    size_t room = 0;
    do {
        if (interactive)
            fputs("# ", stderr);
    } while (getline(&line, &room, script) >= 0 &&
             (interpret(line) || interactive));
    free(line);
    return status;
}
