# Completes Grid's commands, flags and cards. gridctl works out the choices.
function __gridctl_choices
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    set -l program (command -s $words[1]); or return
    set -e words[1]
    set -l choices ($program completion fish --word=$words "--word=$last" 2>/dev/null)
    if set -q choices[1]
        printf '%s\n' $choices
    else
        __fish_complete_path "$last"
    end
end
for name in gridctl grid
    complete -c $name -e
    complete -c $name -f -k -a '(__gridctl_choices)'
end
