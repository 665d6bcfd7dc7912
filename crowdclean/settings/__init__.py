"""The study file: its keys, their defaults, and reading it."""

from crowdclean.settings.arm import Arm, Lime
from crowdclean.settings.chat import Chat
from crowdclean.settings.crowd import Crowd, QuizQuestion, Simulate
from crowdclean.settings.data import Data
from crowdclean.settings.file import find_study_file, parse_settings, read_settings
from crowdclean.settings.gold import Gold
from crowdclean.settings.model import Model
from crowdclean.settings.recruitment import Recruitment
from crowdclean.settings.study import Settings
from crowdclean.settings.survey import SurveyQuestion
from crowdclean.settings.wording import Wording

__all__ = [
    "Arm",
    "Chat",
    "Crowd",
    "Data",
    "Gold",
    "Lime",
    "Model",
    "QuizQuestion",
    "Recruitment",
    "Settings",
    "Simulate",
    "SurveyQuestion",
    "Wording",
    "find_study_file",
    "parse_settings",
    "read_settings",
]
