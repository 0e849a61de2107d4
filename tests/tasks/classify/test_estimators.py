import pickle

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import poem

pytestmark = pytest.mark.filterwarnings("ignore:the model is no better")
QUICK = {"ir": "source", "epochs": 1, "device": "cpu", "jobs": 1}


def calling(name, number):
    return f"void f(void) {{ {name}({number}); }}"


def as_graphs(texts):
    return [poem.build_graph(text, ir="source") for text in texts]


def test_a_classifier_works_in_a_pipeline_under_cross_validation():
    names = ["open", "close"] * 12
    pipeline = make_pipeline(FunctionTransformer(as_graphs), poem.Classifier(**QUICK))
    scores = cross_val_score(pipeline, list(map(calling, names, range(24))), names, cv=2, error_score="raise")
    assert scores.tolist() == [1, 1]


def test_labels_come_back_as_they_were_given():
    labels = ["a", "A", *"bcdefghijk"]
    texts = np.array([calling(f"callee{n}", number) for number in range(4) for n in range(12)])
    fitted = pickle.loads(pickle.dumps(poem.Classifier(**QUICK).fit(texts, labels * 4)))
    assert fitted.predict(texts[:12]).tolist() == labels
    assert fitted.predict_proba(texts[:2]).sum(1) == pytest.approx([1, 1])


def test_a_regressor_takes_auxiliary_inputs_beside_the_code():
    rows = [(calling(name, n), n) for n in range(12) for name in ("quick", "slow")]
    fitted = poem.Regressor(aux="size", **QUICK).fit(rows, [1.0, 50.0] * 12, groups=np.arange(24) // 2)
    assert fitted.score(rows, [1.0, 50.0] * 12) > 0.8
    with pytest.raises(poem.PoemError, match="must have code, size"):
        fitted.predict([calling("quick", 1)])


def test_wrong_use_is_refused():
    with pytest.raises(NotFittedError):
        poem.Classifier().predict(["int a;"])
    with pytest.raises(ValueError, match="inconsistent numbers"):
        poem.Classifier().fit(["int a;"], [0, 1])
    with pytest.raises(poem.PoemError, match="not be a str"):
        poem.Classifier().fit("ab", [0, 1])
    with pytest.raises(poem.PoemError, match="row 2"):
        poem.Classifier(**QUICK).fit(["int a;", "", "int b;"], [0, 1, 1])
