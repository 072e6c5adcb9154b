package proc

// startSweeper starts nothing: the job that ends our children would end a sweeper too.
func startSweeper(string) (dismiss func(), err error) { return func() {}, nil }
