#include "operands.h"

#include "flaws.h"

#include <stdio.h>
#include <stdlib.h>

/* Only outputs have guards, so that AddressSanitizer sees a read just outside an input. */
enum { GUARD_BYTES = 128, MOST_OPERANDS = 32 };

/* The memory of one operand, or of an input and an output. */
typedef struct block {
    int place, is_shared;
    int64_t bytes;
    char *before, *after;
    void *memory;
} block;

static operand operands[MOST_OPERANDS], *current = operands, *end = operands;
static block blocks[MOST_OPERANDS];

static int owns_block(const operand *o) { return o->block == &blocks[o - operands]; }

/* New bytes are random, so that no stray write is likely to leave them as they were. */
static void grow(block *b, int64_t bytes)
{
    if (bytes <= b->bytes)
        return;
    char *grown = realloc(b->before, (size_t)bytes);
    require(grown, "out of memory");
    b->before = grown;
    for (rng *r = choose_noise(); b->bytes < bytes; b->bytes += 8) {
        const uint64_t bits = random_bits(r);
        memcpy(b->before + b->bytes, &bits, (size_t)(bytes - b->bytes < 8 ? bytes - b->bytes : 8));
    }
    b->bytes = bytes;
    for (operand *o = current; o < end; o++)
        if (o->block == b)
            o->before.data = b->before + o->origin;
}

static operand *declare(const char *name, const ferry_view *form, unsigned types, unsigned rules, blueprint *plan)
{
    require(end < operands + MOST_OPERANDS, "too many operands in one case");
    int64_t modest[FERRY_MAX_RANK];
    for (int axis = 0; axis < form->rank; axis++)
        modest[axis] = form->shape[axis] == VAST ? 2 : form->shape[axis];
    *plan = random_blueprint(one_in(4) ? NULL : choose_noise(), form->type, form->rank, modest);
    memcpy(plan->layout.shape, form->shape, (size_t)form->rank * sizeof *form->shape);
    operand *o = end++;
    *o = (operand){name, types, rules, .before = plan->layout, .origin = plan->origin, .unfolded = plan->layout};
    o->block = &blocks[o - operands];
    o->block->place = rules & ANYWHERE && one_in(2)         ? choose_place()
                      : rules & MAY_BE_ON_HOST && one_in(2) ? FERRY_HOST
                                                            : home();
    return o;
}

operand *input(const char *name, ferry_view like, unsigned types, unsigned rules)
{
    blueprint plan;
    operand *o = declare(name, &like, types, rules, &plan);
    const int folds = one_in(8);
    for (int axis = 0; folds && axis < like.rank; axis++)
        if (one_in(2))
            o->before.stride[axis] = one_in(4) ? o->before.stride[axis] / 2 : 0;
    grow(o->block, plan.bytes);
    for (int64_t i = 0, count = like.data ? ferry_size(like) : 0; i < count; i++)
        memcpy(element(&o->before, i), element(&like, i), (size_t)ferry_width(like.type));
    return o;
}

/* The bytes from index 0 to the lowest element (direction -1) or to the highest (1). */
static int64_t reach(const ferry_view *v, int direction)
{
    int64_t elements = 0;
    for (int axis = 0; axis < v->rank; axis++)
        if (v->shape[axis] > 0 && v->shape[axis] != VAST && direction * v->stride[axis] > 0)
            elements += direction * v->stride[axis] * (v->shape[axis] - 1);
    return elements * ferry_width(v->type);
}

/* In step with the input, a few elements off, or anywhere across it. */
static void move_in(operand *out, const operand *in)
{
    const int64_t width = ferry_width(out->before.type);
    if (!one_in(3) && in->before.rank == out->before.rank &&
        memcmp(in->before.shape, out->before.shape, sizeof in->before.shape) == 0)
        memcpy(out->before.stride, in->unfolded.stride, sizeof out->before.stride);
    const int64_t origin = !one_in(2)  ? in->origin
                           : one_in(2) ? in->origin + (choose(9) - 4) * width
                                       : choose(in->block->bytes);
    const int64_t lowest = reach(&out->before, -1), alignment = width < 8 ? width : 8;
    out->origin = (origin > lowest ? origin : lowest) / alignment * alignment;
    out->block = in->block;
    out->block->is_shared = 1;
}

operand *output(const char *name, ferry_view form, unsigned types, unsigned rules)
{
    blueprint plan;
    operand *o = declare(name, &form, types, rules | WRITTEN, &plan);
    const operand *other = one_in(2) ? current + choose(end - current) : current;
    o->origin += GUARD_BYTES;
    if (one_in(2) && !(other->rules & WRITTEN) && !other->block->is_shared && other->block->place == o->block->place)
        move_in(o, other);
    grow(o->block, o->origin + reach(&o->before, 1) + ferry_width(form.type) + GUARD_BYTES);
    o->before.data = o->block->before + o->origin;
    return o;
}

static ferry_view bytes_in_place(const block *b)
{
    return ferry_on_device(ferry_out(b->memory, FERRY_U8, b->bytes), b->place);
}

void stage(void)
{
    for (operand *o = current; o < end; o++) {
        block *b = o->block;
        if (owns_block(o)) {
            b->after = malloc((size_t)b->bytes);
            require(b->after, "out of memory");
            require_ok(ferry_alloc(&b->memory, (size_t)b->bytes, b->place));
            require_ok(ferry_copy(bytes_in_place(b), ferry_in(b->before, FERRY_U8, b->bytes)));
        }
        o->after = o->before;
        o->after.data = b->after + o->origin;
        o->view = ferry_on_device(o->rules & WRITTEN || one_in(2) ? o->before : ferry_read_only(o->before), b->place);
        o->view.data = (char *)b->memory + o->origin;
    }
    operand *victim = one_in(4) ? current + choose(end - current) : NULL;
    for (operand *o = current; o < end; o++)
        if (o == victim)
            spoil(o);
        else if (ferry_size(o->view) == 0 && one_in(2))
            o->view.data = NULL;
}

/* Copies the outputs' old elements over their new ones in a copy of the block, which must then be as it was. */
static void require_no_stray_write(const operand *owner, int may_write)
{
    const block *b = owner->block;
    char *undone = malloc((size_t)b->bytes);
    require(undone, "out of memory");
    memcpy(undone, b->after, (size_t)b->bytes);
    for (operand *o = current; o < end; o++)
        if (may_write && o->block == b && o->rules & WRITTEN)
            for (int64_t i = 0, count = ferry_size(o->before); i < count; i++) {
                const char *old = element(&o->before, i);
                memcpy(undone + (old - b->before), old, (size_t)ferry_width(o->before.type));
            }
    if (memcmp(undone, b->before, (size_t)b->bytes) != 0)
        for (int64_t i = 0; i < b->bytes; i++)
            require(undone[i] == b->before[i], "byte %" PRId64 " from the origin of %s was written", i - owner->origin,
                    owner->name);
    free(undone);
}

static void require_intact(const operand *o)
{
    for (int64_t i = 0, count = ferry_size(o->before); i < count; i++)
        require(memcmp(element(&o->before, i), element(&o->after, i), (size_t)ferry_width(o->before.type)) == 0,
                "bad data cost %s its element %" PRId64, o->name, i);
}

int settle(const char *function, ferry_status status)
{
    const int is_complete = judge(function, status);
    for (operand *o = current; o < end; o++) {
        block *b = o->block;
        if (!owns_block(o))
            continue;
        require_ok(ferry_copy(ferry_out(b->after, FERRY_U8, b->bytes), bytes_in_place(b)));
        ferry_free(b->memory, b->place);
        require_no_stray_write(o, is_complete || status == FERRY_BAD_DATA);
        if (b->is_shared && status == FERRY_BAD_DATA)
            require_intact(o);
    }
    forget_flaws();
    current = end;
    return is_complete;
}

void print_operands(void)
{
    for (const operand *o = operands; o < end; o++)
        fprintf(stderr, "  %s: %s\n", o->name, ferry_size(o->view) < 0 ? "invalid" : layout_of(&o->view).text);
}

void free_operands(void)
{
    for (block *b = blocks; b < blocks + (end - operands); b++) {
        free(b->before);
        free(b->after);
        *b = (block){0};
    }
    current = end = operands;
}
