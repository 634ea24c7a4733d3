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

! A trial leads a kernel's loop through the places in turn, times each, and holds its output against plain Fortran's.
module trials
    use, intrinsic :: iso_c_binding, only: c_f_pointer
    use, intrinsic :: iso_fortran_env, only: int32
    use stopwatches
    use twins
    implicit none

    integer, parameter :: in_fortran = 1, on_host = 2, on_device = 3

    type trial
        character(12) :: kernel
        integer :: plain_n ! the plain loop is timed on so many elements, and its time is scaled up
        integer :: place = in_fortran
        type(stopwatch) :: watch(in_fortran:on_device) = stopwatch()
        type(ferry_view), allocatable :: expected, arguments(:) ! the output is the first argument
        type(twin), allocatable :: twin(:)
    end type

contains

    subroutine begin(t, expected, arguments)
        type(trial), intent(inout) :: t
        type(ferry_view), intent(in) :: expected, arguments(:)
        t%expected = expected
        t%arguments = arguments
    end subroutine

    ! The condition of a loop that runs the kernel once at t%place.
    logical function running(t)
        type(trial), intent(inout) :: t
        running = timing(t%watch(t%place))
        if (running) return
        if (t%place /= in_fortran) call verify(t)
        if (t%place == merge(on_host, on_device, device == FERRY_HOST)) return
        call advance(t)
        running = timing(t%watch(t%place))
    end function

    ! An argument's twin on the device.
    type(ferry_view) function far(t, argument)
        type(trial), intent(in) :: t
        integer, intent(in) :: argument
        far = there(t%twin(argument))
    end function

    subroutine advance(t)
        type(trial), intent(inout) :: t
        integer(int32), pointer :: output(:, :)
        integer :: i
        output => words_of(t%arguments(1))
        output = -1 ! which no kernel here gives
        t%place = t%place + 1
        if (t%place == on_device) t%twin = [(upload(t%arguments(i)), i = 1, size(t%arguments))]
    end subroutine

    subroutine verify(t)
        type(trial), intent(in) :: t
        if (t%place == on_device) call finish(t%twin)
        if (any(words_of(t%arguments(1)) /= words_of(t%expected))) error stop trim(t%kernel) // &
            " differs from plain Fortran on the " // trim(merge("host  ", "device", t%place == on_host))
    end subroutine

    ! The bits of a view such as `upload` takes, with a column for each element.
    function words_of(view) result(words)
        type(ferry_view), intent(in) :: view
        integer(int32), pointer :: words(:, :)
        call c_f_pointer(view%data, words, [ferry_dtype_size(view%type) / 4, view%stride(1) * ferry_size(view)])
        words => words(:, ::view%stride(1))
    end function

end module

! Each kernel takes n elements of its arrays, at a stride of s.
module kernels
    use, intrinsic :: iso_fortran_env, only: real32, real64
    use trials
    implicit none

    integer, parameter :: most_knots = 1000, widest_row = 64
    integer, parameter :: slow_share = 2**18 ! enough to time a plain loop that is bound by arithmetic

contains

    ! The largest divisor of n that is above neither its square root nor the limit.
    integer function short_side(n, limit) result(side)
        integer, intent(in) :: n, limit
        do side = min(int(sqrt(real(n, real64))), limit), 2, -1
            if (mod(n, side) == 0) exit
        end do
    end function

    ! Uneven knots, and queries between the first and the last.
    subroutine make_table(n, s, xp, x)
        integer, intent(in) :: n, s
        real(real64), allocatable, intent(out) :: xp(:), x(:)
        integer :: i
        allocate (xp(min(n, most_knots)), x(n * s))
        call random_number(xp)
        do i = 2, size(xp)
            xp(i) = xp(i - 1) + 0.01d0 + xp(i)
        end do
        call random_number(x(::s))
        x(::s) = xp(1) + 0.9999d0 * (xp(size(xp)) - xp(1)) * x(::s)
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

    subroutine time_interp(t, n, s)
        type(trial), intent(inout) :: t
        integer, value :: n, s
        real(real64), allocatable, target :: xp(:), fp(:), x(:), y(:), expected(:)
        call make_table(n, s, xp, x)
        allocate (fp, source=sin(xp))
        allocate (y, expected, mold=x)
        call plain(n)
        t%plain_n = min(n, slow_share)
        call begin(t, ferry_in(expected(::s)), [ferry_out(y(::s)), ferry_in(x(::s)), ferry_in(xp), ferry_in(fp)])
        do while (running(t))
            if (t%place == in_fortran) call plain(t%plain_n)
            if (t%place == on_host) call check(ferry_interp(y(::s), x(::s), xp, fp))
            if (t%place == on_device) call check(ferry_interp(far(t, 1), far(t, 2), far(t, 3), far(t, 4)))
        end do
    contains
        subroutine plain(queries)
            integer, intent(in) :: queries
            integer :: i, j
            do i = 1, queries * s, s
                j = bisect(xp, x(i))
                expected(i) = (fp(j + 1) - fp(j)) / (xp(j + 1) - xp(j)) * (x(i) - xp(j)) + fp(j)
            end do
        end subroutine
    end subroutine

    subroutine time_searchsorted(t, n, s)
        type(trial), intent(inout) :: t
        integer, value :: n, s
        real(real64), allocatable, target :: knots(:), x(:)
        integer, allocatable, target :: counts(:), expected(:)
        call make_table(n, s, knots, x)
        allocate (counts(n * s), expected(n * s))
        call plain(n)
        t%plain_n = min(n, slow_share)
        call begin(t, ferry_in(expected(::s)), [ferry_out(counts(::s)), ferry_in(x(::s)), ferry_in(knots)])
        do while (running(t))
            if (t%place == in_fortran) call plain(t%plain_n)
            if (t%place == on_host) call check(ferry_searchsorted(counts(::s), x(::s), knots, FERRY_RIGHT))
            if (t%place == on_device) call check(ferry_searchsorted(far(t, 1), far(t, 2), far(t, 3), FERRY_RIGHT))
        end do
    contains
        subroutine plain(queries)
            integer, intent(in) :: queries
            integer :: i
            do i = 1, queries * s, s
                expected(i) = bisect(knots, x(i))
            end do
        end subroutine
    end subroutine

    subroutine time_spacing(t, n, s)
        type(trial), intent(inout) :: t
        integer, value :: n, s
        real(real64), allocatable, target :: x(:), gaps(:), expected(:)
        allocate (x(n * s), gaps(n * s), expected(n * s))
        call random_number(x(::s))
        x(::s) = x(::s) + 1d-9 ! the intrinsic differs at 0
        expected(::s) = spacing(x(::s))
        t%plain_n = min(n, slow_share)
        call begin(t, ferry_in(expected(::s)), [ferry_out(gaps(::s)), ferry_in(x(::s))])
        do while (running(t))
            if (t%place == in_fortran) expected(:t%plain_n * s:s) = spacing(x(:t%plain_n * s:s))
            if (t%place == on_host) call check(ferry_spacing(gaps(::s), x(::s)))
            if (t%place == on_device) call check(ferry_spacing(far(t, 1), far(t, 2)))
        end do
    end subroutine

    subroutine time_scale(t, n, s)
        type(trial), intent(inout) :: t
        integer, value :: n, s
        complex(real32), allocatable, target :: z(:), scaled(:), expected(:)
        real(real32) :: points
        integer :: i
        points = real(n)
        allocate (z(n * s), scaled(n * s), expected(n * s))
        do i = 1, size(z)
            z(i) = cmplx(i, 1 - 0.5 * i)
        end do
        call begin(t, ferry_in(expected(::s)), [ferry_out(scaled(::s)), ferry_in(z(::s))])
        do while (running(t))
            if (t%place == in_fortran) expected(::s) = cmplx(real(z(::s)) / points, aimag(z(::s)) / points)
            if (t%place == on_host) call check(ferry_fft_scale(scaled(::s), z(::s), real(points, real64), 0))
            if (t%place == on_device) call check(ferry_fft_scale(far(t, 1), far(t, 2), real(points, real64), 0))
        end do
    end subroutine

    subroutine time_transpose(t, n, s)
        type(trial), intent(inout) :: t
        integer, value :: n, s
        real(real32), allocatable, target :: a(:, :), b(:, :), expected(:, :)
        integer :: rows
        rows = short_side(n, n)
        allocate (a(rows * s, n / rows), b(n / rows * s, rows))
        allocate (expected, mold=b)
        call random_number(a(::s, :))
        call begin(t, ferry_in(expected(::s, :)), [ferry_out(b(::s, :)), ferry_in(a(::s, :))])
        do while (running(t))
            if (t%place == in_fortran) expected(::s, :) = transpose(a(::s, :))
            if (t%place == on_host) call check(ferry_copy(b(::s, :), ferry_transpose(ferry_in(a(::s, :)))))
            if (t%place == on_device) call check(ferry_copy(far(t, 1), ferry_transpose(far(t, 2))))
        end do
    end subroutine

    ! Each row of the ragged array is a column here, so that its items are adjacent. Rows are half full on average.
    subroutine time_ragged(t, n, s)
        type(trial), intent(inout) :: t
        integer, value :: n, s
        real(real32), parameter :: fill = 2
        real(real32), allocatable, target :: values(:), dense(:, :), expected(:, :)
        integer, allocatable, target :: splits(:)
        real :: fullness
        integer :: width, rows, row, length
        width = short_side(n, widest_row)
        rows = n / width
        allocate (splits(rows + 1), source=0)
        do row = 1, rows
            call random_number(fullness)
            splits(row + 1) = splits(row) + max(1, nint(fullness * width))
        end do
        allocate (values(splits(rows + 1) * s), dense(width * s, rows), expected(width * s, rows))
        call random_number(values(::s))
        call begin(t, ferry_in(expected(::s, :)), [ferry_out(dense(::s, :)), ferry_in(values(::s)), ferry_in(splits)])
        do while (running(t))
            if (t%place == in_fortran) then
                do row = 1, rows
                    length = splits(row + 1) - splits(row)
                    expected(:length * s:s, row) = values(splits(row) * s + 1:splits(row + 1) * s:s)
                    expected(length * s + 1::s, row) = fill
                end do
            end if
            if (t%place == on_host) &
                call check(ferry_ragged_to_dense(ferry_transpose(ferry_out(dense(::s, :))), values(::s), splits, fill))
            if (t%place == on_device) &
                call check(ferry_ragged_to_dense(ferry_transpose(far(t, 1)), far(t, 2), far(t, 3), fill))
        end do
    end subroutine

end module

program perf
    use kernels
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
        real(real64) :: plain, host
        character(13) :: device_text
        integer :: step, i
        do step = 1, 2
            do i = 1, size(sizes)
                t = trial(kernel, sizes(i))
                call time_kernel(t, sizes(i), step)
                plain = t%watch(in_fortran)%microseconds * sizes(i) / t%plain_n
                host = t%watch(on_host)%microseconds
                device_text = ""
                if (device /= FERRY_HOST) write (device_text, "(f13.3)") t%watch(on_device)%microseconds
                print "(a, t15, a, t24, i10, 2f13.3, f8.2, 'x', a)", kernel, merge("whole  ", "section", step == 1), &
                    sizes(i), plain, host, plain / host, trim(device_text)
            end do
        end do
    end subroutine

end program
