# Shared by the recipes.

# HELEN*'s label maps, once shrunk to 256 px by nearest neighbour, lie half a pixel right and down.
# Set 0 for a copy that has its labels at full size.
HELEN_SHIFT=${HELEN_SHIFT:-0.0021}

once() { # Runs a command that makes a folder, unless that is there.
  local folder=$1
  shift
  [ -d "$folder" ] || caricato "$@" -o "$folder"
}
