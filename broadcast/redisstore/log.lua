local head, damaged = read_head()
return page(head, damaged, 0, ARGV[1])
