/* MPI ranks split one large lookup, each on its own device or cores. The result has the bits of a run on one rank:
 *     mpicc ranks.c $(pkg-config --cflags --libs ferry) && mpirun -n 3 --bind-to none a.out */
#include <ferry.h>

#include <math.h>
#include <mpi.h>
#include <stdio.h>

enum { KNOTS = 1000, QUERIES = 3 << 20 };

static double knots[KNOTS], values[KNOTS], x[QUERIES], shared[QUERIES], alone[QUERIES];

static void check(ferry_status status)
{
    if (status != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* Gives this rank its share of the node. */
static void take_place(void)
{
    MPI_Comm node;
    ferry_placement placement = {0};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &placement.local_rank);
    MPI_Comm_size(node, &placement.local_ranks);
    MPI_Comm_free(&node);
    check(ferry_set_placement(&placement));
}

static void look_up(double *y, int first, int count, int device)
{
    void *memory;
    check(ferry_alloc(&memory, (size_t)count * sizeof *y, device));
    const ferry_view there = ferry_on_device(ferry_out_f64(memory, count), device);
    check(ferry_copy(there, ferry_in_f64(x + first, count)));
    check(ferry_interp(there, there, ferry_in_f64(knots, KNOTS), ferry_in_f64(values, KNOTS), NULL));
    check(ferry_copy(ferry_out_f64(y + first, count), there));
    ferry_free(memory, device);
}

int main(int argc, char **argv)
{
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    take_place();

    for (int i = 0; i < KNOTS; i++) {
        knots[i] = exp(0.01 * i);
        values[i] = 1 / sqrt(knots[i]);
    }
    for (int i = 0; i < QUERIES; i++)
        x[i] = 1 + 0.007 * i;

    const int share = QUERIES / ranks, device = ferry_default_device();
    look_up(shared, rank * share, share, device);
    printf("MPI rank %d: %d queries on device %d (the host is %d)\n", rank, share, device, FERRY_HOST);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, shared, share, MPI_DOUBLE, MPI_COMM_WORLD);
    look_up(shared, ranks * share, QUERIES - ranks * share, device); /* what does not divide evenly */

    uint64_t distance = 0;
    if (rank == 0) {
        look_up(alone, 0, QUERIES, FERRY_HOST);
        check(ferry_max_ulp_distance(&distance, NULL, ferry_in_f64(shared, QUERIES), ferry_in_f64(alone, QUERIES)));
        printf("MPI: %d ranks and one rank are %g ULP apart\n", ranks, (double)distance);
    }
    MPI_Finalize();
    return distance != 0;
}
