"""Write the files beside this script, with PyTorch's and safetensors' own writers."""

from collections import OrderedDict
from pathlib import Path

import safetensors.torch
import torch

here = Path(__file__).parent
grid = torch.arange(12.0).reshape(3, 4)
edges = torch.tensor([-1.5, 2.0**-24, 1024.0, float("inf")])
tensors = {
    "grid": grid,
    "tied": grid,
    "row": grid[1],
    "transposed": grid.T,
    "corners": grid[::2, ::3],
    "scalar": grid[1, 3],
    "empty": torch.zeros(0, 2),
    "half": edges.half(),
    "bfloat": edges.bfloat16(),
    "parameter": torch.nn.Parameter(torch.ones(2)),
    "positions": torch.arange(3),
}
safetensors.torch.save_file({name: t.contiguous().clone() for name, t in tensors.items()}, here / "model.safetensors")
state = torch.nn.Identity().state_dict()  # an OrderedDict with a _metadata attribute
state.update(tensors)
torch.save(state, here / "zip.bin")
torch.save(tensors, here / "zip-protocol4.bin", pickle_protocol=4)
torch.save(state, here / "legacy.bin", _use_new_zipfile_serialization=False)
torch.save(torch.nn.Identity(), here / "module.bin")
torch.save({"model": OrderedDict(grid=grid), "epoch": 3}, here / "nested.bin")
