# Writes each program in the pages to a folder of its own, with its promised output, and lists PAGE:LINE and folder.
# Usage: awk -v folder=FOLDER -f extract.awk PAGE...

BEGIN {
    source["c"] = "app.c"
    source["cpp"] = "app.cpp"
    source["fortran"] = "app.f90"
    source["cmake"] = "CMakeLists.txt"
}

function refuse(problem) {
    print fence ": " problem >"/dev/stderr"
    refused = 1
    exit 1
}

FNR == 1 && inside { refuse("this block has no end") }
FNR == 1 || (!inside && /^#/) { program = "" }

!/^ *(```|~~~)/ {
    if (inside && file)
        print >file
    next
}

inside {
    inside = 0
    close(file)
    next
}

{
    inside = 1
    fence = FILENAME ":" FNR
    language = $0
    gsub(/[ `~]/, "", language)
    file = ""
    if (language in source) {
        program = FILENAME "-" FNR
        gsub("/", "-", program)
        program = folder "/" program
        system("mkdir '" program "' && touch '" program "/promised'")
        file = program "/" source[language]
        print fence, program
    } else if (language == "output") {
        if (!program)
            refuse("this output follows no program")
        file = program "/promised"
        program = ""
    } else if (language != "sh" && language != "text") {
        refuse("a block is c, cpp, fortran, cmake, output, sh or text, but this one is \"" language "\"")
    }
}

END {
    if (inside && !refused)
        refuse("this block has no end")
}
