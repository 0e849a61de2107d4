"""The training loop, on a line whose weight should become 3."""

import pytest
import torch

from poem.learn.trainer import Diverged, EarlyStopping, Objective, Optimization, Trainer


def towards_three(factor=1.0):
    line = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.zeros_(line.weight)
    return line, Objective(lambda epoch, random: [None], lambda batch: factor * (line.weight - 3).abs().sum())


def test_the_rate_warms_up_and_decays():
    optimization = Optimization(1, warm_up_steps=2, decay_share=0.5, steps=8)
    assert list(map(optimization.rate_factor, range(8))) == [0.5, 1, 1, 1, 1, 0.75, 0.5, 0.25]
    line, objective = towards_three()
    Trainer(line, Optimization(0.1, warm_up_steps=2, decay_share=0.5, steps=8), 0).train(objective, 8)
    assert line.weight.item() == pytest.approx(0.6, abs=1e-4)


def test_early_stopping_goes_back_to_the_best_epoch_and_more_epochs_go_on_from_there():
    line, objective = towards_three()
    trainer = Trainer(line, Optimization(0.1), 0)
    trainer.train(objective, 100, EarlyStopping(lambda network: {"loss": abs(network.weight.item() - 0.5)}, patience=2))
    assert (trainer.best_epoch, trainer.epoch) == (5, 7)
    assert line.weight.item() == pytest.approx(0.5, abs=1e-4)
    trainer.train(objective, 8)
    assert line.weight.item() == pytest.approx(0.6, abs=1e-4)


def test_the_result_is_the_moving_average_of_the_weights():
    line, objective = towards_three()
    Trainer(line, Optimization(1, averaging=0.5), 0).train(objective, 2)
    assert line.weight.item() == pytest.approx(0.25 * 1 + 0.5 * 2, abs=1e-4)


def test_a_loss_that_is_no_number_ends_training():
    line, objective = towards_three(torch.nan)
    with pytest.raises(Diverged):
        Trainer(line, Optimization(1), 0).train(objective, 1)
