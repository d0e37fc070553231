#!/bin/sh
# Leads the process group of one tree and ends it if its owner goes away first, which closes
# this script's input. $1 is a variable that the tree's processes carry, also outside the group.
trap '' HUP INT QUIT TERM TSTP TTIN TTOU
read -r _

signal() {
    grep -lsF "$2" /proc/[0-9]*/environ | while IFS=/ read -r _ _ pid _; do
        kill -s "$1" "$pid"
    done
    kill -s "$1" 0
}

# The group first, since a program may end its own children more tidily than we can.
kill -s TERM 0
sleep 1
signal TERM "$1"
sleep 1
signal KILL "$1"
