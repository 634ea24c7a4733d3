/* Random interpolation problems: any types, layouts and options. */
#ifndef SUPPORT_PROBLEM_H
#define SUPPORT_PROBLEM_H

#include "grids.h"
#include "oracle.h"

#define require_refusal(call, text) require_failure(call, FERRY_BAD_ARGUMENT, text)

/* A test takes a random recipe and then fixes what it is about. */
typedef struct recipe {
    int place, knot_place, value_place;
    grid grid;
    int64_t knots, queries;
    int64_t columns; /* 0 for a vector of values */
    int rank;        /* of the queries; 0 needs exactly one */
    ferry_dtype out_type, x_type, xp_type, fp_type;
    int descends, has_specials;
    ferry_interp_options options; /* no edge fails */
} recipe;

typedef struct problem {
    recipe recipe;
    array x, xp, fp;
    char label[200]; /* enough to tell which problem failed */
} problem;

recipe random_recipe(rng *r, int place, int64_t knots, int64_t queries);
/* Picks types for the values and the output. */
void make_complex(rng *r, recipe *how, int is_complex);

problem problem_new(rng *r, const recipe *how);
void problem_free(problem *p);

/* Fills and uploads an array of real or complex values. */
void fill_values(rng *r, int specials, const array *values);
/* `rank` extents whose product is `count`. */
void random_shape(rng *r, int64_t count, int rank, int64_t *shape);
/* From 1 to `most`, as likely in one octave as in another. */
int64_t random_size(rng *r, int64_t most);
/* Fails the test if there is no room. */
double *new_doubles(int64_t count);

/* Many queries for little work: a contiguous matrix whose every row is that vector. */
array repeated_rows(ferry_view vector, int64_t rows);
/* Moves `row` past those that repeat the one before, and returns whether any is left. Downloads the matrix at row 0. */
int next_distinct_row(const array *matrix, int64_t *row);

#endif
