package archive

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"neuralis/internal/diag"
)

// maxStreamSize bounds the work on headers and padding, which count towards no other limit.
const maxStreamSize = MaxSize + maxManifestSize + MaxFiles*(4<<10)

// readEntries gives every file of a .tgz under its full name. It takes any order, folder
// entries and a leading "./", so that an archive survives being unpacked and packed by tar.
func readEntries(in io.Reader) ([]File, error) {
	unzipped, err := gzip.NewReader(in)
	if err != nil {
		return nil, readError(err)
	}
	stream := &io.LimitedReader{R: unzipped, N: maxStreamSize}
	entries, err := readTape(tar.NewReader(stream))
	if err == nil {
		err = readPadding(stream)
	}
	if stream.N == 0 {
		return nil, CheckLimits(0, maxStreamSize)
	}
	if err != nil {
		return nil, readError(err)
	}
	return entries, checkDistinct(entries)
}

func readTape(tape *tar.Reader) ([]File, error) {
	var entries []File
	var count int
	var size int64
	for {
		header, err := tape.Next()
		if errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, err
		}
		name := strings.TrimPrefix(header.Name, "./")
		if err := checkEntry(name, header); err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeDir {
			continue
		}
		if (name == manifestName || name == signatureName) && len(entries) < count+2 {
			if header.Size > maxManifestSize {
				return nil, manifestTooLarge()
			}
		} else {
			count++
			size += min(header.Size, MaxSize+1)
		}
		if err := CheckLimits(count, size); err != nil {
			return nil, err
		}
		data := make([]byte, header.Size)
		if _, err := io.ReadFull(tape, data); err != nil {
			return nil, err
		}
		entries = append(entries, File{Path: name, Data: data, Executable: header.Mode&0o111 != 0})
	}
}

func checkEntry(name string, header *tar.Header) error {
	const setUserOrGroup = 0o6000
	switch header.Typeflag {
	case tar.TypeDir:
		if name == "" || name == "." {
			return nil
		}
		return checkName(strings.TrimSuffix(name, "/"))
	case tar.TypeReg:
		if header.Mode&setUserOrGroup != 0 {
			return Refuse(NotAFile, "%s would run with its owner's rights, and an archive holds only ordinary files", diag.Quote(name))
		}
		return checkName(name)
	case tar.TypeSymlink, tar.TypeLink:
		return Refuse(NotAFile, "%s is a link to %s, and an archive holds only ordinary files", diag.Quote(name), diag.Quote(header.Linkname))
	default:
		return Refuse(NotAFile, "%s is a special entry, and an archive holds only ordinary files", diag.Quote(name))
	}
}

// readPadding reads on to gzip's checksum. Another reader might unpack what follows the end mark, so only zeros may.
func readPadding(stream io.Reader) error {
	buffer := make([]byte, 32<<10)
	for {
		n, err := stream.Read(buffer)
		for _, b := range buffer[:n] {
			if b != 0 {
				return Refuse(Added, "data was added after the archive's end")
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readError blames the archive for whatever the system did not cause.
func readError(err error) error {
	_, refused := errors.AsType[*Refusal](err)
	_, unreadable := errors.AsType[*fs.PathError](err)
	if refused || unreadable {
		return err
	}
	return Refuse(Damaged, "the file is damaged or is not a .tgz archive (%v); get a new copy", err)
}

// IsSigned reports whether data starts as the output of Write does. It verifies nothing.
func IsSigned(data io.Reader) bool {
	unzipped, err := gzip.NewReader(data)
	if err != nil {
		return false
	}
	tape := tar.NewReader(io.LimitReader(unzipped, maxStreamSize))
	header, err := tape.Next()
	if err == nil && strings.HasPrefix(header.Name, filesFolder) { // in the first archives, no file leads
		header, err = tape.Next()
	}
	if err != nil || header.Name != manifestName {
		return false
	}
	header, err = tape.Next()
	return err == nil && header.Name == signatureName
}

// ReadUnverified returns the files of a .tgz, signed or not, within the limits of Verify. Nobody vouches for them.
// Where there is a package/ folder, as here and in npm's archives, it returns the files below it.
func ReadUnverified(in io.Reader) ([]File, error) {
	entries, err := readEntries(in)
	if err != nil {
		return nil, err
	}
	packed := slices.DeleteFunc(slices.Clone(entries), func(file File) bool { return !strings.HasPrefix(file.Path, filesFolder) })
	if len(packed) == 0 {
		return entries, nil
	}
	for i := range packed {
		packed[i].Path = strings.TrimPrefix(packed[i].Path, filesFolder)
	}
	return packed, nil
}
