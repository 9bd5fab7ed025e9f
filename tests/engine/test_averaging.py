import pytest
import torch

from caricato.engine.averaging import Average


@pytest.mark.parametrize(("number", "weight"), [(0, 1), (8, 1 / 2), (24, 1 / 4), (800, 1 / 4)])
def test_the_mean_follows_closely_at_first_and_then_over_its_steps(number, weight):
    network = torch.nn.BatchNorm1d(1)
    average = Average(network, steps=3)
    network.bias.data += 1
    network.running_mean += 1
    network.num_batches_tracked += 5
    average.follow(network, number)
    assert average.module.bias == average.module.running_mean == weight
    assert average.module.num_batches_tracked == 5
