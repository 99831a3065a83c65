/*
 * Programs for judging the embedded engine: `ordinary NAME` runs one, for so
 * many iterations, in one region.
 */

#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xpc/measure.h>

static uint64_t state = 88172645463325252;
static volatile uint64_t sink;

static uint32_t
next_random(void)
{
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (uint32_t)(state >> 20);
}

static int
compare(const void *a, const void *b)
{
    const uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void
library_sort(void)
{
    static uint32_t items[150];
    for (int i = 0; i < 150; ++i)
        items[i] = next_random();
    qsort(items, 150, sizeof(*items), compare);
}

static void
heap_sort(void)
{
    static uint32_t heap[1000];
    for (int size = 0; size < 1000; ++size) {
        const uint32_t item = next_random();
        int at = size;
        for (; at > 0 && heap[(at - 1) / 2] < item; at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
        heap[at] = item;
    }
    for (int size = 999; size > 0; --size) {
        const uint32_t item = heap[size];
        int at = 0;
        heap[size] = heap[0];
        for (int child = 1; child < size; at = child, child = 2 * at + 1) {
            child += child + 1 < size && heap[child + 1] > heap[child];
            if (heap[child] <= item)
                break;
            heap[at] = heap[child];
        }
        heap[at] = item;
    }
}

/* One cycle through four times the L2 and the TLB's reach. */
#define NODES (1 << 16)
static struct node
{
    struct node *next;
    uint64_t payload[7];
} nodes[NODES], *cursor = nodes;

static void
link_nodes(void)
{
    for (uint32_t i = 0; i < NODES; ++i)
        nodes[i].next = &nodes[(i * 40501 + 12345) % NODES];
}

static void
chase_list(void)
{
    uint64_t sum = 0;
    for (int i = 0; i < 5000; ++i, cursor = cursor->next)
        sum += cursor->payload[i % 7];
    sink = sum;
}

static void
search_tree(void)
{
    static struct branch
    {
        struct branch *child[2];
        uint32_t key;
    } *root;
    for (int i = 0; i < 800; ++i) {
        const uint32_t key = next_random() % 8192;
        struct branch **at = &root;
        while (*at && (*at)->key != key)
            at = &(*at)->child[key > (*at)->key];
        if (!*at)
            *at = calloc(1, sizeof(**at));
        if (*at)
            (*at)->key = key;
    }
}

static void
interpret(void)
{
    static unsigned char code[512];
    uint64_t a = 1, b = 2;
    for (int i = 0; i < 512; ++i)
        code[i] = next_random() % 7;
    for (unsigned step = 0, pc = 0; step < 6000; ++step, pc = (pc + 1) % 512) {
        switch (code[pc]) {
        case 0: a += b; break;
        case 1: b ^= a >> 3; break;
        case 2: a *= 33; break;
        case 3: pc += a & 1 ? 5 : 0; break;
        case 4: sink = b = a - b; break;
        case 5: b = b % 251 + 1; break;
        default: a = a < b ? b : a / 3; break;
        }
    }
    sink = a;
}

static int
queens(int row, unsigned columns, unsigned rising, unsigned falling)
{
    int found = row == 7;
    for (unsigned bit = 1; row < 7 && bit < 128; bit <<= 1) {
        if (!((columns | rising | falling) & bit))
            found += queens(row + 1, columns | bit, (rising | bit) << 1,
                            (falling | bit) >> 1);
    }
    return found;
}

static void
backtrack(void)
{
    sink = queens(0, 0, 0, next_random() & 1);
}

static void
orbit(void)
{
    static double place[24][3], speed[24][3];
    for (int i = 0; i < 24; ++i)
        place[i][next_random() % 3] += 1 + i;
    for (int round = 0; round < 6; ++round) {
        for (int i = 0; i < 24; ++i) {
            for (int j = 0; j < i; ++j) {
                double apart[3], square = 0.01;
                for (int k = 0; k < 3; ++k) {
                    apart[k] = place[i][k] - place[j][k];
                    square += apart[k] * apart[k];
                }
                const double pull = 0.01 / (square * sqrt(square));
                for (int k = 0; k < 3; ++k) {
                    speed[i][k] -= apart[k] * pull;
                    speed[j][k] += apart[k] * pull;
                }
            }
        }
        for (int i = 0; i < 24 * 3; ++i)
            place[i / 3][i % 3] += 0.01 * speed[i / 3][i % 3];
    }
}

static void
stencil(void)
{
    static float grid[2][96][96];
    grid[0][next_random() % 96][48] = 1;
    for (int from = 0; from < 2; ++from) {
        for (int y = 1; y < 95; ++y) {
            for (int x = 1; x < 95; ++x) {
                grid[!from][y][x] =
                    0.25F * (grid[from][y - 1][x] + grid[from][y + 1][x] +
                             grid[from][y][x - 1] + grid[from][y][x + 1]) +
                    1e-3F;
            }
        }
    }
}

static void
fourier(void)
{
    enum
    {
        N = 512
    };
    static double real[N], imaginary[N];
    for (int i = 0; i < N; ++i) {
        real[i] = next_random() % 256 / 256.0;
        imaginary[i] = 0;
    }
    for (int span = N / 2; span; span /= 2) {
        for (int k = 0; k < span; ++k) {
            const double c = cos(M_PI * k / span), s = -sin(M_PI * k / span);
            for (int a = k; a < N; a += 2 * span) {
                const double x = real[a] - real[a + span];
                const double y = imaginary[a] - imaginary[a + span];
                real[a] += real[a + span];
                imaginary[a] += imaginary[a + span];
                real[a + span] = x * c - y * s;
                imaginary[a + span] = x * s + y * c;
            }
        }
    }
    sink = (uint64_t)real[0];
}

static void
eliminate(void)
{
    enum
    {
        N = 36
    };
    static double matrix[N][N];
    for (int i = 0; i < N; ++i) {
        for (int j = 0; j < N; ++j)
            matrix[i][j] = next_random() % 16 + (i == j) * 1000;
    }
    for (int pivot = 0; pivot < N; ++pivot) {
        for (int i = pivot + 1; i < N; ++i) {
            const double factor = matrix[i][pivot] / matrix[pivot][pivot];
            for (int j = pivot; j < N; ++j)
                matrix[i][j] -= factor * matrix[pivot][j];
        }
    }
    sink = (uint64_t)matrix[N - 1][N - 1];
}

static void
text(void)
{
    for (int i = 0; i < 25; ++i) {
        char line[96], *end = NULL;
        snprintf(line, sizeof(line), "%u,name-%x,%-12s", next_random(),
                 next_random(), "field");
        char *const copy = strdup(line);
        if (!copy)
            xpc_fail("no memory");
        sink = strtoul(copy, &end, 10) + strlen(strstr(end, "name")) +
               strspn(end, ",amen-");
        free(copy);
    }
}

static regex_t pattern;

static void
compile_pattern(void)
{
    if (regcomp(&pattern, "([a-c]+d|ba)*e[a-f]", REG_EXTENDED))
        xpc_fail("bad pattern");
}

static void
match(void)
{
    for (int i = 0; i < 12; ++i) {
        char subject[41] = {0};
        regmatch_t found[2];
        for (int at = 0; at < 40; ++at)
            subject[at] = (char)('a' + next_random() % 5);
        sink = regexec(&pattern, subject, 2, found, 0);
    }
}

static const struct
{
    const char *name;
    void (*step)(void);
    void (*prepare)(void);
} programs[] = {{"qsort", library_sort},
                {"heapsort", heap_sort},
                {"list", chase_list, link_nodes},
                {"tree", search_tree},
                {"interpreter", interpret},
                {"queens", backtrack},
                {"orbits", orbit},
                {"stencil", stencil},
                {"fourier", fourier},
                {"gauss", eliminate},
                {"text", text},
                {"regex", match, compile_pattern}};

int
main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < sizeof(programs) / sizeof(*programs);
         ++i) {
        if (strcmp(argv[1], programs[i].name) != 0)
            continue;
        if (programs[i].prepare)
            programs[i].prepare();
        const uint64_t iterations = xpc_param("iterations", 1);
        xpc_region_begin(programs[i].name, iterations);
        for (uint64_t left = iterations; left; --left)
            programs[i].step();
        xpc_region_end();
        return 0;
    }
    xpc_fail("usage: ordinary NAME");
}
