# fish completion for cudaenv. The program supplies the candidates; with none, fish offers files.

function __cudaenv_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    command cudaenv __complete -- $words[2..] "$current" 2>/dev/null
end

complete -c cudaenv -n '__cudaenv_complete | string length -q' -f -k -a '(__cudaenv_complete)'
