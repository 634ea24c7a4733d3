! Times kernels through the Fortran module, beside plain Fortran on the host, and verifies every result.
! Usage: perf [ELEMENTS [SECONDS]], for the largest size (2^24) and the time to spend on each figure (0.02).

module stopwatches
    use, intrinsic :: iso_fortran_env, only: int64, real64
    implicit none
    private
    public :: stopwatch, timing, seconds_for_each

    integer, parameter :: fewest_laps = 3, most_laps = 101
    real(real64) :: seconds_for_each = 0.02d0

    type stopwatch
        integer :: batch = 1, calls_left = 0
        integer :: laps = -2 ! -1 while warming up, and 0 while finding the batch
        real(real64) :: started = 0, lap(0:most_laps) = 0, microseconds = 0
    end type

contains

    ! The condition of a loop round the call to be timed. When it ends, watch%microseconds is the median.
    logical function timing(watch)
        type(stopwatch), intent(inout) :: watch
        if (watch%calls_left == 0) call end_lap(watch)
        timing = watch%calls_left > 0
        watch%calls_left = watch%calls_left - 1
    end function

    subroutine end_lap(watch)
        type(stopwatch), intent(inout) :: watch
        real(real64) :: taken
        taken = now() - watch%started
        if (watch%laps == 0 .and. taken < seconds_for_each / most_laps) then
            watch%batch = 2 * watch%batch ! too short for the clock
        else
            watch%laps = watch%laps + 1
            watch%lap(max(watch%laps, 0)) = taken
        end if
        associate (laps => watch%lap(1:watch%laps))
            if (size(laps) == most_laps .or. (size(laps) >= fewest_laps .and. sum(laps) >= seconds_for_each)) then
                watch%microseconds = 1d6 * median(laps) / watch%batch
                return
            end if
        end associate
        watch%calls_left = watch%batch
        watch%started = now()
    end subroutine

    real(real64) function median(values)
        real(real64), intent(in) :: values(:)
        integer :: i
        median = minval(values, mask=[(2 * count(values <= values(i)) > size(values), i = 1, size(values))])
    end function

    real(real64) function now()
        integer(int64) :: ticks, rate
        call system_clock(ticks, rate)
        now = real(ticks, real64) / rate
    end function

end module

! Copies of host arrays on the default device.
module twins
    use, intrinsic :: iso_c_binding, only: c_int64_t, c_ptr
    use ferry
    implicit none

    integer :: device

    type twin
        type(c_ptr) :: memory
        type(ferry_view) :: host
        integer(c_int64_t) :: span, step
    end type

contains

    subroutine check(status)
        integer, intent(in) :: status
        if (status /= FERRY_OK) error stop ferry_last_error()
    end subroutine

    ! `host` is a vector, or a matrix whose columns follow on at the same stride.
    type(twin) function upload(host) result(copy)
        type(ferry_view), intent(in) :: host
        copy%host = host
        copy%step = host%stride(1)
        copy%span = copy%step * ferry_size(host)
        call check(ferry_alloc(copy%memory, copy%span * ferry_dtype_size(host%type), device))
        call check(ferry_copy(there(copy), host))
    end function

    ! Made afresh for each call, from the address, as a program that keeps no views would.
    type(ferry_view) function there(copy)
        type(twin), intent(in) :: copy
        there = ferry_on_device(ferry_out(copy%memory, copy%host%type, copy%span), device)
        if (copy%step > 1) there = ferry_slice(there, 0, 0_c_int64_t, copy%span, copy%step)
        if (copy%host%rank == 2) there = ferry_matrix_column_major(there, copy%host%shape(1), copy%host%shape(2))
    end function

    ! Downloads the first, which is a kernel's output, and frees them all.
    subroutine finish(copies)
        type(twin), intent(in) :: copies(:)
        integer :: i
        call check(ferry_copy(copies(1)%host, there(copies(1))))
        do i = 1, size(copies)
            call ferry_free(copies(i)%memory, device)
        end do
    end subroutine

end module

! Each trial takes every step-th element of its arrays, and clears its output before each place writes it.
module trials
    use, intrinsic :: iso_fortran_env, only: real32, real64
    use stopwatches
    use twins
    implicit none

    integer, parameter :: most_knots = 1000, widest_row = 64
    ! Plain loops that are bound by arithmetic are timed on so many elements, and their time is scaled up.
    integer, parameter :: slow_share = 2**18

    type trial
        character(12) :: kernel
        integer :: n, step
        type(stopwatch) :: plain = stopwatch(), host = stopwatch(), device = stopwatch()
    end type

contains

    subroutine require(t, right, place)
        type(trial), intent(in) :: t
        logical, intent(in) :: right
        character(*), intent(in) :: place
        if (.not. right) error stop trim(t%kernel) // " differs from plain Fortran on the " // place
    end subroutine

    subroutine scale_up(t)
        type(trial), intent(inout) :: t
        t%plain%microseconds = t%plain%microseconds * t%n / min(t%n, slow_share)
    end subroutine

    ! The largest divisor of n that is above neither its square root nor the limit.
    integer function short_side(n, limit) result(side)
        integer, intent(in) :: n, limit
        do side = min(int(sqrt(real(n, real64))), limit), 2, -1
            if (mod(n, side) == 0) exit
        end do
    end function

    ! Uneven knots, and queries between the first and the last.
    subroutine make_table(t, xp, x)
        type(trial), intent(in) :: t
        real(real64), allocatable, intent(out) :: xp(:), x(:)
        integer :: i
        allocate (xp(min(t%n, most_knots)), x(t%n * t%step))
        call random_number(xp)
        do i = 2, size(xp)
            xp(i) = xp(i - 1) + 0.01d0 + xp(i)
        end do
        call random_number(x(::t%step))
        x(::t%step) = xp(1) + 0.9999d0 * (xp(size(xp)) - xp(1)) * x(::t%step)
    end subroutine

    ! The last knot that is not above x, which is not below the first.
    pure integer function bisect(xp, x) result(low)
        real(real64), intent(in), contiguous :: xp(:)
        real(real64), intent(in) :: x
        integer :: left, half
        low = 1
        left = size(xp)
        do while (left > 1)
            half = left / 2
            low = merge(low + half, low, xp(low + half) <= x)
            left = left - half
        end do
    end function

    subroutine time_interp(t)
        type(trial), intent(inout) :: t
        real(real64), allocatable, target :: xp(:), fp(:), x(:), y(:), expected(:)
        type(twin) :: d(4)
        call make_table(t, xp, x)
        allocate (fp, source=sin(xp))
        allocate (y, expected, mold=x)
        associate (s => t%step)
            do while (timing(t%plain))
                call plain(min(t%n, slow_share))
            end do
            call scale_up(t)
            call plain(t%n)
            y = 2
            do while (timing(t%host))
                call check(ferry_interp(y(::s), x(::s), xp, fp))
            end do
            call require(t, all(y(::s) == expected(::s)), "host")
            if (device == FERRY_HOST) return
            y = 2
            d = [upload(ferry_out(y(::s))), upload(ferry_in(x(::s))), upload(ferry_in(xp)), upload(ferry_in(fp))]
            do while (timing(t%device))
                call check(ferry_interp(there(d(1)), there(d(2)), there(d(3)), there(d(4))))
            end do
            call finish(d)
            call require(t, all(y(::s) == expected(::s)), "device")
        end associate
    contains
        subroutine plain(n)
            integer, intent(in) :: n
            integer :: i, j
            do i = 1, n * t%step, t%step
                j = bisect(xp, x(i))
                expected(i) = (fp(j + 1) - fp(j)) / (xp(j + 1) - xp(j)) * (x(i) - xp(j)) + fp(j)
            end do
        end subroutine
    end subroutine

    subroutine time_searchsorted(t)
        type(trial), intent(inout) :: t
        real(real64), allocatable, target :: knots(:), x(:)
        integer, allocatable, target :: counts(:), expected(:)
        type(twin) :: d(3)
        call make_table(t, knots, x)
        allocate (counts(size(x)), expected(size(x)))
        associate (s => t%step)
            do while (timing(t%plain))
                call plain(min(t%n, slow_share))
            end do
            call scale_up(t)
            call plain(t%n)
            counts = -1
            do while (timing(t%host))
                call check(ferry_searchsorted(counts(::s), x(::s), knots, FERRY_RIGHT))
            end do
            call require(t, all(counts(::s) == expected(::s)), "host")
            if (device == FERRY_HOST) return
            counts = -1
            d = [upload(ferry_out(counts(::s))), upload(ferry_in(x(::s))), upload(ferry_in(knots))]
            do while (timing(t%device))
                call check(ferry_searchsorted(there(d(1)), there(d(2)), there(d(3)), FERRY_RIGHT))
            end do
            call finish(d)
            call require(t, all(counts(::s) == expected(::s)), "device")
        end associate
    contains
        subroutine plain(n)
            integer, intent(in) :: n
            integer :: i
            do i = 1, n * t%step, t%step
                expected(i) = bisect(knots, x(i))
            end do
        end subroutine
    end subroutine

    subroutine time_spacing(t)
        type(trial), intent(inout) :: t
        real(real64), allocatable, target :: x(:), gaps(:), expected(:)
        type(twin) :: d(2)
        allocate (x(t%n * t%step), gaps(t%n * t%step), expected(t%n * t%step))
        associate (s => t%step, last => min(t%n, slow_share) * t%step)
            call random_number(x(::s))
            x(::s) = x(::s) + 1d-9 ! the intrinsic differs at 0
            do while (timing(t%plain))
                expected(:last:s) = spacing(x(:last:s))
            end do
            call scale_up(t)
            expected(::s) = spacing(x(::s))
            gaps = -1
            do while (timing(t%host))
                call check(ferry_spacing(gaps(::s), x(::s)))
            end do
            call require(t, all(gaps(::s) == expected(::s)), "host")
            if (device == FERRY_HOST) return
            gaps = -1
            d = [upload(ferry_out(gaps(::s))), upload(ferry_in(x(::s)))]
            do while (timing(t%device))
                call check(ferry_spacing(there(d(1)), there(d(2))))
            end do
            call finish(d)
            call require(t, all(gaps(::s) == expected(::s)), "device")
        end associate
    end subroutine

    subroutine time_scale(t)
        type(trial), intent(inout) :: t
        complex(real32), allocatable, target :: z(:), scaled(:), expected(:)
        type(twin) :: d(2)
        integer :: i
        allocate (z(t%n * t%step), scaled(t%n * t%step), expected(t%n * t%step))
        do i = 1, size(z)
            z(i) = cmplx(i, 1 - 0.5 * i)
        end do
        associate (s => t%step, points => real(t%n))
            do while (timing(t%plain))
                expected(::s) = cmplx(real(z(::s)) / points, aimag(z(::s)) / points)
            end do
            scaled = 0
            do while (timing(t%host))
                call check(ferry_fft_scale(scaled(::s), z(::s), real(points, real64), 0))
            end do
            call require(t, all(scaled(::s) == expected(::s)), "host")
            if (device == FERRY_HOST) return
            scaled = 0
            d = [upload(ferry_out(scaled(::s))), upload(ferry_in(z(::s)))]
            do while (timing(t%device))
                call check(ferry_fft_scale(there(d(1)), there(d(2)), real(points, real64), 0))
            end do
            call finish(d)
            call require(t, all(scaled(::s) == expected(::s)), "device")
        end associate
    end subroutine

    subroutine time_transpose(t)
        type(trial), intent(inout) :: t
        real(real32), allocatable, target :: a(:, :), b(:, :), expected(:, :)
        type(twin) :: d(2)
        integer :: rows
        rows = short_side(t%n, t%n)
        allocate (a(rows * t%step, t%n / rows), b(t%n / rows * t%step, rows))
        allocate (expected, mold=b)
        associate (s => t%step)
            call random_number(a(::s, :))
            do while (timing(t%plain))
                expected(::s, :) = transpose(a(::s, :))
            end do
            b = -1
            do while (timing(t%host))
                call check(ferry_copy(b(::s, :), ferry_transpose(ferry_in(a(::s, :)))))
            end do
            call require(t, all(b(::s, :) == expected(::s, :)), "host")
            if (device == FERRY_HOST) return
            b = -1
            d = [upload(ferry_out(b(::s, :))), upload(ferry_in(a(::s, :)))]
            do while (timing(t%device))
                call check(ferry_copy(there(d(1)), ferry_transpose(there(d(2)))))
            end do
            call finish(d)
            call require(t, all(b(::s, :) == expected(::s, :)), "device")
        end associate
    end subroutine

    ! Each row of the ragged array is a column here, so that its items are adjacent. Rows are half full on average.
    subroutine time_ragged(t)
        type(trial), intent(inout) :: t
        real(real32), parameter :: fill = 2
        real(real32), allocatable, target :: values(:), dense(:, :), expected(:, :)
        integer, allocatable, target :: splits(:)
        type(twin) :: d(3)
        real :: fullness
        integer :: width, rows, row, length
        width = short_side(t%n, widest_row)
        rows = t%n / width
        allocate (splits(rows + 1), source=0)
        do row = 1, rows
            call random_number(fullness)
            splits(row + 1) = splits(row) + max(1, nint(fullness * width))
        end do
        allocate (values(splits(rows + 1) * t%step), dense(width * t%step, rows), expected(width * t%step, rows))
        associate (s => t%step)
            call random_number(values(::s))
            do while (timing(t%plain))
                do row = 1, rows
                    length = splits(row + 1) - splits(row)
                    expected(:length * s:s, row) = values(splits(row) * s + 1:splits(row + 1) * s:s)
                    expected(length * s + 1::s, row) = fill
                end do
            end do
            dense = -1
            do while (timing(t%host))
                call check(ferry_ragged_to_dense(ferry_transpose(ferry_out(dense(::s, :))), values(::s), splits, fill))
            end do
            call require(t, all(dense(::s, :) == expected(::s, :)), "host")
            if (device == FERRY_HOST) return
            dense = -1
            d = [upload(ferry_out(dense(::s, :))), upload(ferry_in(values(::s))), upload(ferry_in(splits))]
            do while (timing(t%device))
                call check(ferry_ragged_to_dense(ferry_transpose(there(d(1))), there(d(2)), there(d(3)), fill))
            end do
            call finish(d)
            call require(t, all(dense(::s, :) == expected(::s, :)), "device")
        end associate
    end subroutine

end module

program perf
    use trials
    implicit none
    integer :: sizes(3) = [16, 1000, 2**24], cpus(1)

    call read_arguments()
    call random_init(repeatable=.true., image_distinct=.false.)
    device = ferry_default_device()
    print "(a, i0, 2a)", "host: ", ferry_thread_plan(cpus, 0), " threads, ", ferry_host_isa()
    if (device == FERRY_HOST) print "(2a)", "no device: ", ferry_why_no_device()
    print "(a, t15, a, t24, a10, 2a13, a9, a13)", "kernel", "arrays", "size", "plain us", "host us", "speed-up", &
        "device us"
    call run("interp", time_interp)
    call run("searchsorted", time_searchsorted)
    call run("spacing", time_spacing)
    call run("scale", time_scale)
    call run("transpose", time_transpose)
    call run("ragged", time_ragged)

contains

    subroutine read_arguments()
        character(32) :: text
        integer :: bad_size, bad_seconds
        bad_size = 0
        bad_seconds = 0
        call get_command_argument(1, text)
        if (text /= "") read (text, *, iostat=bad_size) sizes(3)
        call get_command_argument(2, text)
        if (text /= "") read (text, *, iostat=bad_seconds) seconds_for_each
        if (bad_size /= 0 .or. bad_seconds /= 0 .or. sizes(3) < 2 .or. sizes(3) > 2**29) &
            error stop "usage: perf [ELEMENTS [SECONDS]], with 2 to 2^29 elements"
    end subroutine

    subroutine run(kernel, time_kernel)
        character(*), intent(in) :: kernel
        procedure(time_interp) :: time_kernel
        type(trial) :: t
        character(13) :: on_device
        integer :: step, i
        do step = 1, 2
            do i = 1, size(sizes)
                t = trial(kernel, sizes(i), step)
                call time_kernel(t)
                on_device = ""
                if (device /= FERRY_HOST) write (on_device, "(f13.3)") t%device%microseconds
                print "(a, t15, a, t24, i10, 2f13.3, f8.2, 'x', a)", kernel, merge("whole  ", "section", step == 1), &
                    t%n, t%plain%microseconds, t%host%microseconds, t%plain%microseconds / t%host%microseconds, &
                    trim(on_device)
            end do
        end do
    end subroutine

end program
