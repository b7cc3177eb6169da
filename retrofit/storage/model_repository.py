"""The files of a Hugging Face model, from a local directory or from the Hub."""

import os
import posixpath
from abc import ABC, abstractmethod
from pathlib import Path, PureWindowsPath
from typing import Any

import orjson

from retrofit.errors import RetrofitError

TOKENIZER_FILENAME = "tokenizer.json"
MODULES_FILENAME = "modules.json"


class ModelRepository(ABC):
    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def _fetch_file(self, filename: str) -> Path | None: ...

    def find_file(self, filename: str) -> Path | None:
        """Return the local path of `filename`, or None if the file is not available."""
        path = PureWindowsPath(filename)  # It parses the separators and roots of every platform.
        if path.anchor or ".." in path.parts:
            raise RetrofitError(
                f"{self.name} refers to {filename!r}, which is outside the model. "
                "Download the model again."
            )
        return self._fetch_file(filename)

    def create_missing_file_error(self, filename: str, remedy: str) -> RetrofitError:
        return RetrofitError(f"{self.name} has no {filename}. {remedy}")


class LocalRepository(ModelRepository):
    def _fetch_file(self, filename: str) -> Path | None:
        path = Path(self.name, filename)
        return path if os.path.isfile(path) else None  # noqa: PTH113  (Path's raises if too long)


class HubRepository(ModelRepository):
    """`name` is the source for messages, and `model_id` is NAME or NAME@REVISION."""

    def __init__(self, name: str, model_id: str) -> None:
        super().__init__(name)
        self._repo_id, separator, revision = model_id.partition("@")
        if separator and not revision:
            raise RetrofitError(f"{name} has no revision after '@'. Add a branch, tag or commit.")
        self._revision = revision or None
        self._request_error: BaseException | None = None

    def _fetch_file(self, filename: str) -> Path | None:
        from huggingface_hub import errors, hf_hub_download

        is_offline = self._request_error is not None
        try:
            return Path(
                hf_hub_download(
                    self._repo_id, filename, revision=self._revision, local_files_only=is_offline
                )
            )
        except errors.LocalEntryNotFoundError as error:
            # The Hub is unreachable and this file is not cached, but an alternative file may be.
            self._request_error = self._request_error or error.__cause__ or error
            return None
        except errors.RemoteEntryNotFoundError:
            return None
        except Exception as error:  # Its network errors have no common base class.
            raise RetrofitError(
                f"Cannot download {self.name}: {self._describe_error(error)}"
            ) from error

    def _describe_error(self, error: Exception) -> str:
        from huggingface_hub import errors

        authentication = "run `hf auth login` or set HF_TOKEN"
        match error:
            case errors.GatedRepoError():
                return (
                    "the model is gated. Request access on its Hugging Face page, "
                    f"then {authentication}."
                )
            case errors.RevisionNotFoundError():
                return f"it has no revision {self._revision!r}. Use a branch, tag or commit hash."
            case errors.RepositoryNotFoundError():
                return (
                    f"there is no public model {self._repo_id!r}. Check the name or, "
                    f"for a private model, {authentication}."
                )
            case errors.HFValidationError():
                return f"{self._repo_id!r} is not a directory or a model name such as owner/model."
            case _:
                return f"{type(error).__name__}. Check the connection and the free disk space."

    def create_missing_file_error(self, filename: str, remedy: str) -> RetrofitError:
        if self._request_error is None:
            return super().create_missing_file_error(filename, remedy)
        return RetrofitError(
            f"Cannot download {self.name} ({type(self._request_error).__name__}), and {filename} "
            "is not in the local cache. Check the name, the connection and HF_HUB_OFFLINE. "
            f"If the model has no such file: {remedy}"
        )


def open_repository(source: str, prefix: str) -> ModelRepository:
    """Open `source`, which is `prefix` followed by NAME, NAME@REVISION or a directory."""
    model_id = source.removeprefix(prefix)
    if os.path.isdir(model_id):  # noqa: PTH112  (Path's raises for a name that is too long)
        return LocalRepository(model_id)
    return HubRepository(source, model_id)


def find_tokenizer(repository: ModelRepository) -> tuple[str, Path]:
    """Return the model's directory within `repository`, and the local path of its tokenizer."""
    if path := repository.find_file(TOKENIZER_FILENAME):
        return "", path
    directory = ""
    # sentence-transformers can store its input module in a subdirectory: 0_StaticEmbedding.
    if modules_path := repository.find_file(MODULES_FILENAME):
        match read_json(modules_path):
            case [{"path": str(module_path)}, *_]:
                directory = module_path
            case _:
                raise create_damaged_file_error(modules_path, "its first module has no path")
    filename = posixpath.join(directory, TOKENIZER_FILENAME)
    if directory and (path := repository.find_file(filename)):
        return directory, path
    raise repository.create_missing_file_error(filename, "Use a copy of the model that has one.")


def read_json(path: Path) -> Any:
    try:
        return orjson.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise create_damaged_file_error(path, error) from None


def create_damaged_file_error(path: Path, reason: object) -> RetrofitError:
    return RetrofitError(
        f"{path} is damaged or truncated ({reason}). Delete it and download it again."
    )
