package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
)

// change records an edit, and cancels the check that it overtakes.
func (s *server) change(update func(*editorState, *changes)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	update(&s.editor, &s.pending)
	s.editor.revision++
	s.stopCheck()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// checkEdits runs one check at a time, always on the newest text.
func (s *server) checkEdits(ctx context.Context) {
	checks := checker{options: s.options}
	shown := publisher{server: s}
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		}
		checkCtx, stop := context.WithCancel(ctx)
		s.mutex.Lock()
		editor, changed := s.editor, s.pending
		s.pending, s.stopCheck = changes{}, stop
		select {
		case <-s.wake: // for an edit that this check covers
		default:
		}
		s.mutex.Unlock()

		result := &verdict{editor: editor}
		err := recovering(func() error {
			result = checks.check(checkCtx, editor, changed)
			if checkCtx.Err() != nil {
				return nil
			}
			return shown.publish(ctx, result)
		})
		if err != nil {
			s.log(ctx, err)
		}
		if checkCtx.Err() == nil {
			s.finish(result)
		}
		stop()
	}
}

func (s *server) finish(result *verdict) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.latest = result
	close(s.finished)
	s.finished = make(chan struct{})
}

// await gives the editor's state at a request, and a verdict that is no older. Later messages are read meanwhile.
func (s *server) await(ctx context.Context) (editorState, *verdict, error) {
	s.mutex.Lock()
	asked := s.editor
	s.mutex.Unlock()
	jsonrpc2.Async(ctx)
	for {
		s.mutex.Lock()
		latest, finished := s.latest, s.finished
		s.mutex.Unlock()
		if latest.editor.revision >= asked.revision {
			return asked, latest, nil
		}
		select {
		case <-finished:
		case <-ctx.Done():
			return asked, nil, ctx.Err()
		}
	}
}
