from foldwise.arrays import read_about
from foldwise.features.resolve import check_selections, sizes
from foldwise.files import write_json
from foldwise.workflow.script import current_job

with current_job() as job:
    about = read_about(job.folders.features)
    check_selections(job.settings["selections"], about)
    splits = read_about(job.folders.layout)["validation"]["count"]
    write_json(job.folders.resolved, sizes(about) | {"splits": splits})
