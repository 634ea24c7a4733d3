/* Ferry: array kernels that give the same bits on CPUs and GPUs.
 *
 * Rules that hold for every kernel:
 *  - The output comes first, then the inputs, then the options. NULL and zeroed options mean the defaults.
 *  - It runs where its arrays live and has finished when it returns. Any thread may call it.
 *  - Any strides will do, and empty arrays succeed. The output may overlap an input: the result is as if the inputs
 *    had been read first.
 *  - It fails with FERRY_BAD_ARGUMENT for an invalid view, a wrong type or shape, arrays in different places, or an
 *    output that is read-only or overlaps itself; with FERRY_BAD_DEVICE, FERRY_NO_MEMORY and FERRY_STALE_VIEW as their
 *    comments say. The output is then untouched. Each function lists its further failures.
 */
#ifndef FERRY_H
#define FERRY_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FERRY_VERSION "0.2.1"

/* ---- Statuses ---- */

typedef enum ferry_status {
    FERRY_OK = 0,
    FERRY_BAD_ARGUMENT, /* nothing was written */
    FERRY_BAD_DATA,     /* a value in an array is refused: the output is unspecified, the inputs are intact */
    FERRY_BAD_DEVICE,   /* no such device, or a transfer failed */
    FERRY_NO_MEMORY,
    FERRY_STALE_VIEW, /* a view of a buffer has been outdated */
    FERRY_TRUNCATED   /* the whole output was written, but some input did not fit in it */
} ferry_status;

/* This thread's last failure: the function, the argument and the values. Empty before the first. */
const char *ferry_last_error(void);

/* ---- Devices and memory ---- */

/* Every function that takes an OpenMP device number also takes this. */
#define FERRY_HOST (-1)

/* Devices are numbered from 0 to count - 1, as in OpenMP. */
int ferry_device_count(void);
/* OpenMP's default device or, given a local rank, that rank modulo the count. FERRY_HOST if Ferry cannot use it. */
int ferry_default_device(void);
/* Why ferry_default_device() is FERRY_HOST; NULL if it is not. */
const char *ferry_why_no_device(void);
/* The host's instruction set in use: "avx512", "avx2" or "baseline". The variable FERRY_ISA sets an upper limit. */
const char *ferry_host_isa(void);

/* Memory aligned for any element type. On the host, each part of a large block lies near the thread that will work on
 * it. Zero bytes give NULL. Fails with FERRY_BAD_DEVICE or FERRY_NO_MEMORY. */
ferry_status ferry_alloc(void **memory, size_t bytes, int device);
/* Frees what ferry_alloc gave for that device. NULL is ignored. */
void ferry_free(void *memory, int device);
/* Frees the scratch memory that Ferry keeps between calls. */
void ferry_release_scratch(void);

/* ---- Threads and placement ----
 * A large host call binds each thread to a CPU in the caller's affinity mask, and restores the masks before it returns.
 * It never binds inside a parallel region, or when OpenMP binds its threads already. */

typedef enum ferry_bind_policy {
    FERRY_BIND_AUTO,    /* FERRY_BIND_SPREAD, unless others may share the CPUs or OpenMP was told not to bind */
    FERRY_BIND_SPREAD,  /* over NUMA nodes and caches */
    FERRY_BIND_COMPACT, /* on neighbouring cores */
    FERRY_BIND_OFF
} ferry_bind_policy;

/* All zeros are the defaults. Each comment starts with the variable that gives the field its first value. */
typedef struct ferry_placement {
    ferry_bind_policy policy; /* FERRY_BIND: auto, spread, compact or off */
    int max_threads;          /* FERRY_MAX_THREADS: not 0, a limit besides OpenMP's */
    int local_rank;           /* FERRY_LOCAL_RANK: among the processes on this node; picks the default device */
    int local_ranks;          /* FERRY_LOCAL_RANKS: not 0, how many have this same mask, and divide its cores */
} ferry_placement;

/* For the whole process, from the next call on. NULL goes back to the environment.
 * FERRY_BAD_ARGUMENT: an unknown policy, a negative number, or a rank beyond the count. Nothing then changes. */
ferry_status ferry_set_placement(const ferry_placement *placement);
/* The settings in force. FERRY_BAD_ARGUMENT: they are the defaults because a variable is malformed. */
ferry_status ferry_get_placement(ferry_placement *placement);
/* How many threads a large call from this thread would use. `cpus` gets the CPU numbers of the first `capacity` of
 * them, or -1 for each if they would not be bound. */
int ferry_thread_plan(int *cpus, int capacity);
/* Why a large call from this thread would not bind; NULL if it would. */
const char *ferry_why_no_binding(void);

/* ---- Views ---- */

typedef enum ferry_dtype {
    FERRY_F16,
    FERRY_BF16,
    FERRY_F32,
    FERRY_F64,
    FERRY_C64,  /* two floats: real, imaginary */
    FERRY_C128, /* two doubles */
    FERRY_I8,
    FERRY_I16,
    FERRY_I32,
    FERRY_I64,
    FERRY_U8,
    FERRY_U16,
    FERRY_U32,
    FERRY_U64
} ferry_dtype;

/* Bytes in one element; 0 if there is no such type. */
size_t ferry_dtype_size(ferry_dtype type);

#define FERRY_MAX_RANK 8

typedef struct ferry_buffer ferry_buffer;

/* A view borrows memory. Read its fields freely; make it with the functions below.
 * Given bad arguments, they return an invalid view, and the call that receives it fails with the cause. */
typedef struct ferry_view {
    void *data; /* the element at index 0 */
    int64_t shape[FERRY_MAX_RANK];
    int64_t stride[FERRY_MAX_RANK]; /* in elements */
    int rank;
    ferry_dtype type;
    int device;
    int writable;
    const char *fault; /* private, with those below; ask ferry_view_status whether a view is valid */
    const ferry_buffer *owner;
    uint64_t taken;
} ferry_view;

/* n contiguous elements on the host: read-only, and writable. */
ferry_view ferry_in(const void *data, ferry_dtype type, int64_t n);
ferry_view ferry_out(void *data, ferry_dtype type, int64_t n);

static inline ferry_view ferry_in_f16(const void *data, int64_t n) { return ferry_in(data, FERRY_F16, n); }
static inline ferry_view ferry_out_f16(void *data, int64_t n) { return ferry_out(data, FERRY_F16, n); }
static inline ferry_view ferry_in_bf16(const void *data, int64_t n) { return ferry_in(data, FERRY_BF16, n); }
static inline ferry_view ferry_out_bf16(void *data, int64_t n) { return ferry_out(data, FERRY_BF16, n); }
static inline ferry_view ferry_in_f32(const float *data, int64_t n) { return ferry_in(data, FERRY_F32, n); }
static inline ferry_view ferry_out_f32(float *data, int64_t n) { return ferry_out(data, FERRY_F32, n); }
static inline ferry_view ferry_in_f64(const double *data, int64_t n) { return ferry_in(data, FERRY_F64, n); }
static inline ferry_view ferry_out_f64(double *data, int64_t n) { return ferry_out(data, FERRY_F64, n); }
static inline ferry_view ferry_in_c64(const void *data, int64_t n) { return ferry_in(data, FERRY_C64, n); }
static inline ferry_view ferry_out_c64(void *data, int64_t n) { return ferry_out(data, FERRY_C64, n); }
static inline ferry_view ferry_in_c128(const void *data, int64_t n) { return ferry_in(data, FERRY_C128, n); }
static inline ferry_view ferry_out_c128(void *data, int64_t n) { return ferry_out(data, FERRY_C128, n); }
static inline ferry_view ferry_in_i8(const int8_t *data, int64_t n) { return ferry_in(data, FERRY_I8, n); }
static inline ferry_view ferry_out_i8(int8_t *data, int64_t n) { return ferry_out(data, FERRY_I8, n); }
static inline ferry_view ferry_in_i16(const int16_t *data, int64_t n) { return ferry_in(data, FERRY_I16, n); }
static inline ferry_view ferry_out_i16(int16_t *data, int64_t n) { return ferry_out(data, FERRY_I16, n); }
static inline ferry_view ferry_in_i32(const int32_t *data, int64_t n) { return ferry_in(data, FERRY_I32, n); }
static inline ferry_view ferry_out_i32(int32_t *data, int64_t n) { return ferry_out(data, FERRY_I32, n); }
static inline ferry_view ferry_in_i64(const int64_t *data, int64_t n) { return ferry_in(data, FERRY_I64, n); }
static inline ferry_view ferry_out_i64(int64_t *data, int64_t n) { return ferry_out(data, FERRY_I64, n); }
static inline ferry_view ferry_in_u8(const uint8_t *data, int64_t n) { return ferry_in(data, FERRY_U8, n); }
static inline ferry_view ferry_out_u8(uint8_t *data, int64_t n) { return ferry_out(data, FERRY_U8, n); }
static inline ferry_view ferry_in_u16(const uint16_t *data, int64_t n) { return ferry_in(data, FERRY_U16, n); }
static inline ferry_view ferry_out_u16(uint16_t *data, int64_t n) { return ferry_out(data, FERRY_U16, n); }
static inline ferry_view ferry_in_u32(const uint32_t *data, int64_t n) { return ferry_in(data, FERRY_U32, n); }
static inline ferry_view ferry_out_u32(uint32_t *data, int64_t n) { return ferry_out(data, FERRY_U32, n); }
static inline ferry_view ferry_in_u64(const uint64_t *data, int64_t n) { return ferry_in(data, FERRY_U64, n); }
static inline ferry_view ferry_out_u64(uint64_t *data, int64_t n) { return ferry_out(data, FERRY_U64, n); }

/* Says that v's pointer is from ferry_alloc, omp_target_alloc, cudaMalloc or the like. Ferry cannot verify that. */
ferry_view ferry_on_device(ferry_view v, int device);
/* The device copy of host memory that the caller has mapped. Invalid if it is mapped only in part: both ends and 31
 * points between are checked. */
ferry_view ferry_mapped(ferry_view v, int device);
ferry_view ferry_read_only(ferry_view v);

/* v's elements as a matrix, row after row or column after column. */
ferry_view ferry_matrix(ferry_view v, int64_t rows, int64_t columns);
ferry_view ferry_matrix_column_major(ferry_view v, int64_t rows, int64_t columns);
/* Rows that start `pitch` elements apart in a contiguous base. */
ferry_view ferry_matrix_pitched(ferry_view base, int64_t rows, int64_t columns, int64_t pitch);
/* Any layout inside a contiguous base, checked against its extent; offset is where index 0 lies. */
ferry_view ferry_strided(ferry_view base, int64_t offset, int rank, const int64_t *shape, const int64_t *stride);

ferry_view ferry_row(ferry_view matrix, int64_t index);
ferry_view ferry_column(ferry_view matrix, int64_t index);
ferry_view ferry_block(ferry_view matrix, int64_t first_row, int64_t first_column, int64_t rows, int64_t columns);
/* Fixes the index along one axis, which disappears. */
ferry_view ferry_select(ferry_view v, int axis, int64_t index);
/* Indices start, start + step, ... short of stop. Nothing wraps or is clipped: (n - 1, -1, -1) reverses n elements. */
ferry_view ferry_slice(ferry_view v, int axis, int64_t start, int64_t stop, int64_t step);

/* Reverses the order of the axes. */
ferry_view ferry_transpose(ferry_view v);
/* Axis i of the result is axis axes[i] of v. */
ferry_view ferry_permute(ferry_view v, const int *axes);
/* The same elements in row-major order. Invalid if no strides can express that. */
ferry_view ferry_reshape(ferry_view v, int rank, const int64_t *shape);
/* Repeats v by NumPy's rule: axes are matched from the last, and an extent of 1 stretches. Read-only. */
ferry_view ferry_broadcast(ferry_view v, int rank, const int64_t *shape);
/* One part of a complex view. */
ferry_view ferry_real(ferry_view v);
ferry_view ferry_imag(ferry_view v);

/* The failure that a kernel would report for v as an input, or FERRY_OK. */
ferry_status ferry_view_status(ferry_view v);
/* The number of elements; -1 if v is invalid. */
int64_t ferry_size(ferry_view v);
/* Whether v is valid and row-major with no gaps. */
int ferry_is_contiguous(ferry_view v);
int ferry_device_of(ferry_view v);

/* ---- Copies ---- */

/* Copies between any two layouts and any two places, broadcasting `in` to the shape of `out`. Converts between real
 * floating types and between complex types (rounding once, to nearest even), and between i32 and i64.
 * FERRY_BAD_DATA: a value does not fit in i32. */
ferry_status ferry_copy(ferry_view out, ferry_view in);
/* ferry_copy from a view of one element. */
ferry_status ferry_fill(ferry_view out, ferry_view value);

/* ---- Mirrored buffers ----
 * A buffer owns a vector with a copy on the host and one on a device, and moves data only when the side asked for is
 * out of date. Threads may query it and take read views, on the host and on one device, at once; anything else needs
 * the buffer to itself. A call that fails leaves the contents as they were. */

/* `size` zeros, current on the host. Fails with FERRY_BAD_ARGUMENT or FERRY_NO_MEMORY; *buffer is then NULL. */
ferry_status ferry_buffer_create(ferry_buffer **buffer, ferry_dtype type, int64_t size);
/* NULL is ignored. The buffer's views must not be used again. */
void ferry_buffer_destroy(ferry_buffer *buffer);

/* Brings that side up to date and views it; a write view leaves the other side out of date. Asking for a second device
 * moves the device copy there. The view is invalid if the device does not exist or has no room.
 * Kernels refuse a view with FERRY_STALE_VIEW once the other side has been viewed for writing (or, if it is writable,
 * at all), or the buffer has changed size, been discarded, or left that device. */
ferry_view ferry_buffer_read(ferry_buffer *buffer, int device);
ferry_view ferry_buffer_write(ferry_buffer *buffer, int device);
/* Makes the contents unspecified, with those that a resize then adds, so that the next view transfers nothing. */
ferry_status ferry_buffer_discard(ferry_buffer *buffer);

/* These keep the contents, and each side that is current stays so. New elements are zeros, or those of a vector that
 * may live anywhere, converted as by ferry_copy. Appending takes amortised constant time for each element. */
ferry_status ferry_buffer_resize(ferry_buffer *buffer, int64_t size);
ferry_status ferry_buffer_append(ferry_buffer *buffer, ferry_view values);
/* Makes the buffer current there, and frees its copy on any other device. */
ferry_status ferry_buffer_move(ferry_buffer *buffer, int device);

typedef struct ferry_buffer_state {
    int64_t size;
    int64_t bytes_moved; /* from one place to another, since it was created */
    ferry_dtype type;
    int device; /* of the device copy; FERRY_HOST if there is none */
    int host_is_current, device_is_current;
} ferry_buffer_state;

ferry_buffer_state ferry_buffer_query(const ferry_buffer *buffer);

/* ---- Interpolation and search ---- */

typedef enum ferry_edge_mode {
    FERRY_CLAMP,       /* the value at the end knot */
    FERRY_FILL,        /* the edge's `value` */
    FERRY_EXTRAPOLATE, /* the end segment continued; FERRY_CLAMP if it has no width */
    FERRY_FAIL         /* FERRY_BAD_DATA, naming the first query outside */
} ferry_edge_mode;

typedef struct ferry_edge {
    ferry_edge_mode mode;
    double value, imag; /* for FERRY_FILL; imag with complex values */
} ferry_edge;

typedef struct ferry_interp_options {
    ferry_edge left, right; /* below the smallest knot, above the largest */
    double period;          /* not 0: x and xp wrap round, xp may be in any order, and the edges are unused */
    int assume_sorted;      /* skips the check of xp; a disordered table then gives unspecified values */
} ferry_interp_options;

/* Piecewise linear interpolation, bit for bit numpy.interp. xp and fp are vectors of one length, and may be on the
 * host whatever the device of x; xp ascends or descends. `out` has the shape of x. Each array is f16, f32 or f64, or fp
 * and out are both complex. Arithmetic is in double, rounded once to the output.
 * FERRY_BAD_ARGUMENT: queries but no knots; an unknown edge mode; a period that is not finite.
 * FERRY_BAD_DATA: xp is not monotonic or holds NaN (or an infinity, with a period); a query beyond a FERRY_FAIL edge.
 */
ferry_status ferry_interp(ferry_view out, ferry_view x, ferry_view xp, ferry_view fp,
                          const ferry_interp_options *options);

typedef enum ferry_side { FERRY_LEFT, FERRY_RIGHT } ferry_side;

/* numpy.searchsorted: how many knots are below each x (FERRY_LEFT), or not above it (FERRY_RIGHT). NaN sorts last.
 * x and knots are f32, f64, i32 or i64, compared as integers if both are and else as doubles; `out` is i32 or i64.
 * The knots may be on the host whatever the device of x.
 * FERRY_BAD_ARGUMENT: more knots than `out` can count.  FERRY_BAD_DATA: the knots do not ascend. */
ferry_status ferry_searchsorted(ferry_view out, ferry_view x, ferry_view knots, ferry_side side);

/* ferry_interp, given ferry_searchsorted(indices, x, xp, FERRY_RIGHT), so that one search serves many calls. The result
 * is always that of ferry_interp: a query that its index does not bracket is searched for again.
 * FERRY_BAD_DATA, also: an index below 0 or above the number of knots. */
ferry_status ferry_interp_at(ferry_view out, ferry_view x, ferry_view indices, ferry_view xp, ferry_view fp,
                             const ferry_interp_options *options);

/* ---- Prepared tables ---- */

typedef struct ferry_table ferry_table;

/* Checks and indexes the knots once, and copies the table to `device`. `values` is [knots] or [knots, columns] in any
 * layout; types and options are those of ferry_interp. The two arrays may each live anywhere.
 * Fails as ferry_interp does, and for no knots, no columns or more than 2^27 knots; *table is then NULL. */
ferry_status ferry_table_create(ferry_table **table, ferry_view knots, ferry_view values,
                                const ferry_interp_options *options, int device);
/* NULL is ignored. */
void ferry_table_destroy(ferry_table *table);
/* Replaces the values by others of the same shape, real or complex as before, and keeps the index. No other thread
 * may be using the table. Lookups taken from it stay valid. After a failure the old values remain. */
ferry_status ferry_table_set_values(ferry_table *table, ferry_view values);

/* Every column at each x, with the bits of ferry_interp. `out` has the shape of x and then an axis of columns, which
 * may be left out for one column. x and out live where the table does.
 * FERRY_BAD_DATA: a query beyond a FERRY_FAIL edge. */
ferry_status ferry_table_eval(ferry_view out, ferry_view x, const ferry_table *table);
/* The same for `count` columns from `first` on. */
ferry_status ferry_table_eval_columns(ferry_view out, ferry_view x, const ferry_table *table, int64_t first,
                                      int64_t count);

/* Fills in the struct with which code on the table's device looks up single points: see <ferry/lookup.h>. */
struct ferry_lookup;
ferry_status ferry_table_lookup(struct ferry_lookup *lookup, const ferry_table *table);

/* ---- Floating-point spacing ----
 * x, a and b are f16, bf16, f32 or f64; the arrays of one call have one shape and, but for distances, one type. */

/* The signed distance to the next value: away from zero, with the sign of x, but towards +inf for f16, as in NumPy.
 * NaN is returned as it came, and an infinity gives NaN. */
ferry_status ferry_spacing(ferry_view out, ferry_view x);
/* C's nextafter. */
ferry_status ferry_nextafter(ferry_view out, ferry_view x, ferry_view toward);

/* The distance of a NaN from a number. Two NaNs are 0 apart, and so are the two zeros. */
#define FERRY_ULP_NAN UINT64_MAX
/* How many steps of nextafter lie between a and b. `out` is u64. */
ferry_status ferry_ulp_distance(ferry_view out, ferry_view a, ferry_view b);
/* The largest of those distances and the first row-major position that has it: 0 and -1 for empty arrays.
 * Both pointers are to host memory, and `position` may be NULL. */
ferry_status ferry_max_ulp_distance(uint64_t *distance, int64_t *position, ferry_view a, ferry_view b);

/* ---- FFT scaling ---- */

enum { FERRY_CONJUGATE = 1, FERRY_MULTIPLY = 2 };

/* Divides each part by `scale` (or multiplies, with FERRY_MULTIPLY), and then conjugates with FERRY_CONJUGATE. `in` is
 * f16, f32, f64, c64 or c128. `out` has that type, or that of its parts to keep the real part alone. For f16, f32 and
 * c64 the scale is rounded to float, and the arithmetic is in float. FERRY_BAD_ARGUMENT: a scale that is then zero,
 * infinite or NaN; an unknown flag. */
ferry_status ferry_fft_scale(ferry_view out, ferry_view in, double scale, unsigned flags);

/* As numpy.fft's `norm`: which direction is divided by the number of points, or both by its square root. */
typedef enum ferry_fft_norm { FERRY_NORM_BACKWARD, FERRY_NORM_FORWARD, FERRY_NORM_ORTHO } ferry_fft_norm;
typedef enum ferry_fft_direction { FERRY_FFT_FORWARD, FERRY_FFT_INVERSE } ferry_fft_direction;

/* ferry_fft_scale for the output of an unnormalised transform with those logical lengths. Takes FERRY_CONJUGATE.
 * FERRY_BAD_ARGUMENT, also: a length below 1; an unknown norm or direction. */
ferry_status ferry_fft_normalize(ferry_view out, ferry_view in, int dimensions, const int64_t *lengths,
                                 ferry_fft_norm norm, ferry_fft_direction direction, unsigned flags);

/* ---- Ragged arrays ----
 * Row r of a ragged array is values[splits[r] : splits[r + 1]]. `values` is [count, item...] and of any type, its dense
 * form is [rows, width, item...] and of the same type, and splits and lengths are i32 or i64.
 * FERRY_BAD_DATA: a split that is negative, decreasing or above count. The message names the first such row. */

typedef enum ferry_truncation {
    FERRY_REPORT_TRUNCATION, /* keep the first items of a long row, and return FERRY_TRUNCATED */
    FERRY_KEEP_FIRST,
    FERRY_KEEP_LAST
} ferry_truncation;

typedef struct ferry_ragged_options {
    int pad_left; /* a row's items come last, after its padding */
    ferry_truncation truncation;
    const ferry_view *lengths; /* not NULL: an output of [rows], for the number of items kept from each */
} ferry_ragged_options;

/* Pads each row with `fill`: one element or one item, which may be on the host whatever the device. */
ferry_status ferry_ragged_to_dense(ferry_view out, ferry_view values, ferry_view splits, ferry_view fill,
                                   const ferry_ragged_options *options);
/* The reverse, with the same options. Values that belong to no row, or that do not fit in `dense`, stay as they are. */
ferry_status ferry_dense_to_ragged(ferry_view values, ferry_view dense, ferry_view splits,
                                   const ferry_ragged_options *options);
/* Running totals from 0: `splits` has one element more than `lengths`.
 * FERRY_BAD_DATA: a negative length, or a total that the type of `splits` cannot hold. */
ferry_status ferry_lengths_to_splits(ferry_view splits, ferry_view lengths);
/* The width that a dense form needs; 0 for no rows. `length` points to host memory. */
ferry_status ferry_longest_row(int64_t *length, ferry_view splits);

#ifdef __cplusplus
}
#endif

#endif
