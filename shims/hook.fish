# The fish hook. `cudaenv init` first sets the variables that name cudaenv's programs.

set -g _cudaenv_seen ''

function _cudaenv_update
    set -g _cudaenv_choice "$CUDAENV_ROOT $CUDAENV_VERSION $CUDAENV_DRIVER_CUDA"
    $_cudaenv_launcher hook fish $argv[1] "$_cudaenv_seen" | source
    return 0
end

function _cudaenv_hook --on-event fish_prompt --on-variable PWD
    if status is-command-substitution
        _cudaenv_update quiet
    else
        _cudaenv_update test
    end
end

function cudaenv
    if test "$argv[1]" = shell
        set -l code (env _CUDAENV_SHELL=fish $_cudaenv_program $argv); or return
        printf '%s\n' $code | source
    else
        env _CUDAENV_SHELL=fish $_cudaenv_program $argv; or return
    end
    # A switch has run its own selftest, and is applied even if the choice is the same.
    if contains -- "$argv[1]" use global shell; and not contains -- --unset $argv
        set -g _cudaenv_seen "again$_cudaenv_seen"
        _cudaenv_update quiet
    else if test "$argv[1]" = shell
        or test "$_cudaenv_choice" = "$CUDAENV_ROOT $CUDAENV_VERSION $CUDAENV_DRIVER_CUDA"
        # Variables that were set for this one command must not switch the shell.
        _cudaenv_hook
    end
end

_cudaenv_update quiet
