! Calls every function of the module once, so that a wrong interface shows. The C suites test the kernels.
program calls
    use, intrinsic :: iso_c_binding
    use ferry
    implicit none
    integer, parameter :: dp = c_double, long = c_int64_t
    real(dp), parameter :: xp(3) = [0, 1, 2], fp(3) = [0, 10, 40]
    integer :: checks = 0

    call arrays()
    call refusals()
    call views()
    call devices()
    call placement()
    call buffers()
    call searches()
    call tables()
    call floats()
    call ragged()
    print "(a, i0, a)", "Fortran: ", checks, " checks passed"

contains

    subroutine expect(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what
        if (.not. holds) error stop "wrong: " // what
        checks = checks + 1
    end subroutine

    subroutine ok(status)
        integer(c_int), intent(in) :: status
        if (status /= FERRY_OK) error stop ferry_last_error()
    end subroutine

    subroutine refused(status, text)
        integer(c_int), intent(in) :: status
        character(*), intent(in) :: text
        call expect(status == FERRY_BAD_ARGUMENT .and. index(ferry_last_error(), text) > 0, text)
    end subroutine

    ! The view holds these values, in Fortran's order.
    subroutine holds(view, values, what)
        type(ferry_view), intent(in) :: view
        integer, intent(in) :: values(:)
        character(*), intent(in) :: what
        real(dp), target :: found(size(values))
        type(ferry_view) :: turned
        turned = ferry_transpose(view)
        call ok(ferry_copy(ferry_reshape(ferry_out(found), turned%rank, turned%shape), turned))
        call expect(all(found == values), what)
    end subroutine

    subroutine arrays()
        type particle
            real(dp) :: x, y
            integer :: tag
        end type
        type(particle) :: swarm(3)
        real(dp), target :: cube(-1:2, 3, 5), none(0)
        real(dp) :: expected(-1:2, 3, 5), one
        real :: single(2, 3)
        integer(c_int8_t) :: bytes(3)
        integer(c_int16_t) :: shorts(3)
        type(ferry_view) :: v
        integer :: i

        cube = reshape([(i, i = 1, 60)], shape(cube))
        v = ferry_in(cube(2:-1:-2, 2, ::2))
        call expect(c_associated(v%data, c_loc(cube(2, 2, 1))), "a section is not copied")
        call expect(v%rank == 2 .and. all(v%shape(:2) == [2, 3]) .and. all(v%stride(:2) == [-2, 24]), "its layout")
        call expect(v%type == FERRY_F64 .and. v%device == FERRY_HOST .and. v%writable == 0, "its fields")
        call ok(ferry_copy(single, cube(2:-1:-2, 2, ::2)))
        call expect(all(single == cube(2:-1:-2, 2, ::2)), "a section as an input")

        expected = cube
        expected(0:2, :, 4) = cube(1:-1:-1, :, 4)
        expected(:, 1, 1) = 7
        call ok(ferry_copy(cube(0:2, :, 4), cube(1:-1:-1, :, 4)))
        call ok(ferry_fill(cube(:, 1, 1), 7.0))
        call expect(all(cube == expected), "sections as outputs")

        swarm = [(particle(0.5 * i, -1, i), i = 1, 3)]
        call ok(ferry_interp(swarm%y, swarm%x, xp, fp))
        call expect(all(swarm%y == [5, 10, 25]) .and. all(swarm%tag == [1, 2, 3]), "components")
        call ok(ferry_interp(one, 1.5_dp, xp, 2 * fp))
        call expect(one == 50, "scalars and expressions")
        call ok(ferry_interp(none, cube(2:1, 1, 1), xp, fp))
        call ok(ferry_fill(bytes, 3_c_int8_t))
        call ok(ferry_fill(shorts, 300_c_int16_t))
        call expect(all(bytes == 3) .and. all(shorts == 300), "narrow integers")
    end subroutine

    subroutine refusals()
        real(dp), target :: y(3), deep(1, 1, 1, 1, 1, 1, 1, 1, 1)
        integer :: i, wrong

        call refused(ferry_copy(y, [.true., .true., .true.]), "in is an invalid view: the Fortran argument")
        call refused(ferry_copy(y, ferry_edge()), "the Fortran argument")
        call refused(ferry_fill(deep, 1.0), "more than 8 dimensions")
        call refused(ferry_fill(ferry_in(y), 1.0), "read-only")
        call refused(ferry_fill(ferry_read_only(ferry_out(y)), 1.0), "read-only")

        wrong = 0
        !$omp parallel do num_threads(4) private(y) reduction(+:wrong)
        do i = 1, 2000
            if (mod(i, 2) == 0) then
                if (ferry_spacing(y, xp(:2)) == FERRY_OK) wrong = wrong + 1
            else
                if (ferry_fft_scale(y, xp, 0.0_dp, 0) == FERRY_OK) wrong = wrong + 1
            end if
            if (index(ferry_last_error(), merge("ferry_spacing", "ferry_fft_sca", mod(i, 2) == 0)) /= 1) wrong = wrong + 1
        end do
        call expect(wrong == 0, "each thread has its own message")
    end subroutine

    subroutine views()
        real(dp), target :: a(6)
        complex(dp), target :: z(2)
        type(ferry_view) :: v, m

        a = [1, 2, 3, 4, 5, 6]
        z = [(1, 2), (3, 4)]
        v = ferry_in(c_loc(a), FERRY_F64, 6_long)
        m = ferry_matrix(v, 2_long, 3_long)
        call holds(m, [1, 4, 2, 5, 3, 6], "matrix")
        call holds(ferry_matrix_column_major(v, 2_long, 3_long), [1, 2, 3, 4, 5, 6], "matrix_column_major")
        call holds(ferry_matrix_pitched(v, 2_long, 2_long, 4_long), [1, 5, 2, 6], "matrix_pitched")
        call holds(ferry_strided(v, 5_long, 1, [3_long], [-2_long]), [6, 4, 2], "strided")
        call holds(ferry_row(m, 1_long), [4, 5, 6], "row")
        call holds(ferry_column(m, 1_long), [2, 5], "column")
        call holds(ferry_block(m, 0_long, 1_long, 1_long, 2_long), [2, 3], "block")
        call holds(ferry_select(m, 1, 2_long), [3, 6], "select")
        call holds(ferry_slice(v, 0, 1_long, 6_long, 2_long), [2, 4, 6], "slice")
        call holds(ferry_permute(m, [1, 0]), [1, 2, 3, 4, 5, 6], "permute")
        call holds(ferry_broadcast(ferry_in(a(:2)), 2, [2_long, 2_long]), [1, 1, 2, 2], "broadcast")
        call holds(ferry_real(ferry_in(z)), [1, 3], "real")
        call holds(ferry_imag(ferry_in(z)), [2, 4], "imag")
        call holds(ferry_mapped(v, FERRY_HOST), [1, 2, 3, 4, 5, 6], "mapped")
        call refused(ferry_view_status(ferry_row(m, 2_long)), "invalid view")
        call expect(ferry_size(m) == 6, "size")
        call expect(ferry_is_contiguous(m) == 1, "is_contiguous")
        call expect(ferry_is_contiguous(ferry_in(a(::2))) == 0, "a section has gaps")
        call expect(ferry_dtype_size(FERRY_C128) == 16, "dtype_size")
    end subroutine

    subroutine devices()
        type(c_ptr) :: memory
        type(ferry_view) :: there
        integer :: device

        call expect((ferry_default_device() == FERRY_HOST) .eqv. (ferry_why_no_device() /= ""), "why_no_device")
        call expect(any(ferry_host_isa() == ["baseline", "avx2    ", "avx512  "]), "host_isa")
        do device = FERRY_HOST, ferry_device_count() - 1
            call ok(ferry_alloc(memory, 16_c_size_t, device))
            there = ferry_on_device(ferry_out(memory, FERRY_F64, 2_long), device)
            call expect(ferry_device_of(there) == device, "device_of")
            call ok(ferry_copy(there, [0.5, 1.5]))
            call ok(ferry_interp(there, there, xp, fp))
            call holds(there, [5, 25], "interp on a device")
            call ferry_free(memory, device)
        end do
        call ferry_release_scratch()
    end subroutine

    subroutine placement()
        type(ferry_placement) :: found
        integer(c_int) :: cpus(1)

        call ok(ferry_set_placement(ferry_placement(policy=FERRY_BIND_OFF, max_threads=1, local_rank=2, local_ranks=5)))
        call ok(ferry_get_placement(found))
        call expect(all([found%policy, found%max_threads, found%local_rank, found%local_ranks] == [3, 1, 2, 5]), "placement")
        call expect(ferry_thread_plan(cpus, 1) == 1, "thread_plan")
        call expect(cpus(1) == -1 .and. ferry_why_no_binding() /= "", "why_no_binding")
        call ok(ferry_set_placement())
    end subroutine

    subroutine buffers()
        type(c_ptr) :: buffer
        type(ferry_buffer_state) :: state
        integer :: device

        device = ferry_default_device()
        call ok(ferry_buffer_create(buffer, FERRY_F64, 2_long))
        call ok(ferry_fill(ferry_buffer_write(buffer, device), 7.0))
        call ok(ferry_buffer_append(buffer, fp(3:2:-1)))
        call ok(ferry_buffer_resize(buffer, 5_long))
        call ok(ferry_buffer_move(buffer, device))
        call holds(ferry_buffer_read(buffer, FERRY_HOST), [7, 7, 40, 10, 0], "a buffer")
        state = ferry_buffer_query(buffer)
        call expect(state%size == 5 .and. state%type == FERRY_F64 .and. state%device == device, "buffer_query")
        call expect(state%host_is_current == 1 .and. ((state%bytes_moved > 0) .eqv. (device /= FERRY_HOST)), "its state")
        call ok(ferry_buffer_discard(buffer))
        call ferry_buffer_destroy(buffer)
    end subroutine

    subroutine searches()
        real(dp), parameter :: x(3) = [-1, 1, 3]
        real(dp) :: y(3)
        integer :: indices(3)

        call ok(ferry_interp(y, x, xp, fp, ferry_interp_options(ferry_edge(FERRY_FILL_EDGE, 9), ferry_edge(FERRY_EXTRAPOLATE))))
        call expect(all(y == [9, 10, 70]), "edges")
        call ok(ferry_interp(y, x, xp, fp, ferry_interp_options(period=3)))
        call expect(all(y == [40, 10, 0]), "period")
        call ok(ferry_searchsorted(indices, x, xp, FERRY_RIGHT))
        call expect(all(indices == [0, 2, 3]), "searchsorted")
        call ok(ferry_interp_at(y, x, indices, xp, fp))
        call expect(all(y == [0, 10, 40]), "interp_at")
    end subroutine

    subroutine tables()
        type(c_ptr) :: table
        real(dp) :: y(2, 2)
        integer(c_int32_t), target :: lookup(64)

        call ok(ferry_table_create(table, xp, reshape([fp, -fp], [3, 2]), device=FERRY_HOST))
        call ok(ferry_table_eval(y, [0.5, 1.5], table))
        call expect(all([y] == [5, 25, -5, -25]), "table_eval")
        call ok(ferry_table_set_values(table, reshape([fp, 2 * fp], [3, 2])))
        call ok(ferry_table_eval_columns(y(1, :), [0.5, 1.5], table, 1_long, 1_long))
        call expect(all([y] == [10, 25, 50, -25]), "table_eval_columns")
        call ok(ferry_table_lookup(c_loc(lookup), table))
        call expect(all(lookup(:2) == [3, 2]), "a lookup starts with its knots and columns")
        call ferry_table_destroy(table)
    end subroutine

    subroutine floats()
        real, parameter :: x(2) = [1, 1000]
        real :: y(2)
        complex :: z(1)
        integer(long) :: distances(2), distance, position

        call ok(ferry_spacing(y, x))
        call expect(all(y == spacing(x)), "spacing")
        call ok(ferry_nextafter(y, x, [1.0, 0.0]))
        call expect(all(y == [1.0, nearest(x(2), -1.0)]), "nextafter")
        call ok(ferry_ulp_distance(distances, x, y))
        call ok(ferry_max_ulp_distance(distance, position, x, y))
        call expect(all(distances == [0, 1]) .and. distance == 1 .and. position == 1, "distances")
        call ok(ferry_max_ulp_distance(distance, a=x, b=x))
        call expect(distance == 0, "no position")
        call ok(ferry_fft_scale(z, [(4, 8)], 4.0_dp, FERRY_CONJUGATE))
        call expect(z(1) == (1, -2), "fft_scale")
        call ok(ferry_fft_normalize(z, [(16, 32)], 2, [2_long, 8_long], FERRY_NORM_FORWARD, FERRY_FFT_FORWARD, 0))
        call expect(z(1) == (1, 2), "fft_normalize")
    end subroutine

    subroutine ragged()
        integer :: splits(4), dense(3, 3), values(6)
        integer, target :: kept(3)
        type(ferry_view), target :: kept_view
        integer(long) :: longest

        call ok(ferry_lengths_to_splits(splits, [2, 0, 4]))
        call ok(ferry_longest_row(longest, splits))
        call expect(all(splits == [0, 2, 2, 6]) .and. longest == 4, "splits")
        values = [1, 2, 3, 4, 5, 6]
        kept_view = ferry_out(kept)
        call ok(ferry_ragged_to_dense(dense, values, splits, -1, ferry_ragged_options(1, FERRY_KEEP_LAST, c_loc(kept_view))))
        call expect(all([transpose(dense)] == [-1, 1, 2, -1, -1, -1, 4, 5, 6]) .and. all(kept == [2, 0, 3]), "ragged_to_dense")
        call expect(ferry_dense_to_ragged(values, 10 * dense, splits) == FERRY_TRUNCATED, "truncation")
        call expect(all(values == [-10, 10, 40, 50, 60, 6]), "dense_to_ragged")
    end subroutine

end program
