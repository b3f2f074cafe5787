"""Small JSON reports, made up so that a test can say exactly what goes in."""
import json

from support import pair

HOSTILE = ["</script><img src=x onerror=alert(1)>", "a|b", "=1+1", "`` *x* [y](z) @octocat", 'q",\\|;', "bell\a\nnext"]


def shown(name):
    """A name as text formats show it."""
    return name.replace("\a", "\\x07").replace("\n", "\\x0a")


def cost(name, baseline, candidate, verdict="slower", **more):
    change, margin = candidate - baseline, 0.01 * candidate
    ratios = {"ratio": candidate / baseline, "low": (candidate - margin) / baseline,
              "high": (candidate + margin) / baseline} if baseline else {}
    return {"name": name, "baseline": baseline, "candidate": candidate, "verdict": verdict,
            "change_low": change - margin, "change_high": change + margin, **ratios, **more}


def function(name, before=10, after=12, **more):
    diff = "@@ -1,3 +1,3 @@\n %1:\n-  %2 = add i32 %0, 1\n+  %2 = add i32 %0, 2\n   ret i32 %2\n"
    blame = {"position": "licm@2", "origin": name, "via": [], "change": "more loads", "diff": diff,
             "remarks": pair(["passed: hoisting load"], [])}
    return {"name": name, "counts": {"ir": pair(before, after)}, "first_pass": "licm", "blame": blame, "diff": diff,
            "assembly_diff": "@@ -7,1 +7,2 @@\n   retq\n+  ud2\n", **more}


def module(name, *functions, **more):
    return {"name": name, "input": "corpus", "input_digest": "d1", "status": "differs" if functions else "same",
            "counts": {"ir": pair(100, 100 + 2 * len(functions)), "text_bytes": pair(400, 440)},
            "functions_compared": 5 + len(functions), "functions": list(functions), **more}


def failed(name, side="candidate", status="crash", message="signal 11"):
    return {"name": name, "input": "corpus", "status": status,
            "failure": {"side": side, "pass": "gvn", "function": "f", "message": message}}


def comparison(*modules, name="probes", verdict="slower", unit="seconds", **more):
    """The n-th module that has not failed costs n on the baseline, and a tenth more on the candidate."""
    rows = [cost(one["name"], n, 1.1 * n) for n, one in enumerate((m for m in modules if "failure" not in m), 1)]
    total = sum(row["baseline"] for row in rows)
    passes = [cost("licm", 0.5 * total, 0.58 * total, kind="pass"), cost("pseudo-probe", 0, 0.03 * total, kind="pass"),
              cost("gvn", 0.5 * total, 0.49 * total, "inconclusive", kind="pass")]
    time = {"unit": unit, "counter": "cpu-time" if unit == "seconds" else "valgrind", "rounds": 4,
            "total": cost("total", total, 1.1 * total, verdict), "passes": passes, "modules": rows}
    findings = [{"pass": "licm", "change": "more loads", "stage": "ir", "functions": 1, "example_module": one["name"],
                 "example_function": one["functions"][0]["name"]} for one in modules if one.get("functions")]
    return {"name": name, "baseline": "default<O2>", "candidate": "default<O2> probes", "llvm": pair("22.1", "22.1"),
            "verdict": "regressed" if more.get("regressions") else "changed", "modules": list(modules),
            "findings": findings[:20], **({"time": time, "counts": {"ir": pair(200, 202)}} if rows else {}), **more}


def usual(**more):
    """One module of each kind: differs, same, fails as a regression, fails on the baseline."""
    return comparison(module("parse.ll", function("_Z5parsei"), function("lex", 50, 20)), module("eval.ll"),
                      failed("gpu.ll"), failed("old.ll", "baseline"),
                      regressions=[{"kind": "failure", "module": "gpu.ll", "message": "gpu.ll: crash"}], **more)


def hostile():
    """Has each hostile name as a module, a function, a message and a comparison."""
    modules = [module(name, function(name, diff=f"@@ -1 +1 @@\n-{shown(name)}\n+x\n")) for name in HOSTILE]
    regressions = [{"kind": "expectation", "module": name, "message": name} for name in HOSTILE]
    return comparison(*modules, failed("bad.ll", message="\x1b[31m]]>\ufffe"), name=HOSTILE[0], regressions=regressions)


def program():
    return comparison(module("app", program={"linked_text_bytes": pair(4000, 4400)}))


def store(pipediff, *comparisons, name="report.json", **more):
    return pipediff.write(name, json.dumps({"format": 1, "pipediff": "1", "started": "2026-01-05T11:00:00Z",
                                            "host_triple": "x86_64-linux", "comparisons": comparisons, **more}))


def export(pipediff, format, *comparisons, options=(), **more):
    """The paths that the export says it wrote."""
    done = pipediff("export", format, store(pipediff, *comparisons, **more), "-o", pipediff.folder / "out", *options)
    return [pipediff.folder / line for line in done.stdout.splitlines()]


def trend(values, **more):
    points = [{"commit": f"c{day}", "started": f"2025-12-{day:02}T02:00:00Z", "value": value, "error": 0.2}
              for day, value in enumerate(values, 1)]
    return {"machine": "ci", "comparison": "probes", "metric": "time", "of": "overhead", "unit": "percent",
            "noise": 0.1, "nights": len(points), "points": points, "shifts": [], **more}
