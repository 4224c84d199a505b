"""What the hardware can do: its precision, and how much of a batch fits at once."""

from typing import Any

import torch
from accelerate import Accelerator

FIRST_GPU_WITH_BF16 = (8, 0)  # torch says yes for older ones too, which only emulate it, slowly
TOKENS_AT_ONCE = 6_000  # on a CPU, more are no faster
MOST_TOKENS_ON_A_GPU = 16_000
BYTES_A_PARAMETER = 14  # still to come: its gradient, AdamW's two averages and a bf16 copy
BYTES_A_TOKEN = 80  # kept for the backward pass, for each feature of each layer
USED_SHARE = 0.8  # of the free memory


def new_accelerator() -> Accelerator:
    has_gpu = torch.cuda.is_available() or torch.backends.mps.is_available()
    return Accelerator(cpu=not has_gpu)


def has_fast_bf16(device: torch.device) -> bool:
    """fp16 is never used, since T5 overflows in it."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= FIRST_GPU_WITH_BF16
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def tokens_at_once(model: Any, device: torch.device) -> int:
    """The size of a batch's pieces, whose gradients add up. The model is already on the device."""
    if device.type != "cuda":
        return TOKENS_AT_ONCE
    config, (free_bytes, _) = model.config, torch.cuda.mem_get_info(device)
    room = USED_SHARE * free_bytes - BYTES_A_PARAMETER * model.num_parameters()
    token_bytes = BYTES_A_TOKEN * config.d_model * (config.num_layers + config.num_decoder_layers)
    return int(min(max(room / token_bytes, 1), MOST_TOKENS_ON_A_GPU))
